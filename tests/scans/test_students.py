import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector_app.documents.sources import Submission
from detector_app.errors import AppError
from detector_app.scans.model import Source, Student
from detector_app.scans.students import guess_of, names_of, students_of

TEXT = "The climate is about to change, and every animal on the farm will feel it. 기후 변화는 모두의 문제다."


def student(path, text=TEXT, cell=""):
    return guess_of(Submission(path, text, tuple(path.split("/")), cell)).student


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("10315 홍길동.hwp", ("홍길동", "15", "1-3")),
        ("21103_남궁민수_독후감(최종).hwpx", ("남궁민수", "3", "2-11")),
        ("1315홍길동.hwp", ("홍길동", "15", "1-3")),
        ("수행평가 홍길동(10315).hwp", ("홍길동", "15", "1-3")),
        ("10315 김솔.hwp", ("김솔", "15", "1-3")),
        ("1학년 3반 15번 홍길동.docx", ("홍길동", "15", "1-3")),
        ("1-3-15 홍길동.pdf", ("홍길동", "15", "1-3")),
        ("20231234_홍길동_보고서.pdf", ("홍길동", "20231234", "")),
        ("10315.hwp", ("", "15", "1-3")),
        ("2학년 3반/07 홍길동.hwp", ("홍길동", "7", "2-3")),
        ("2학년/3반/07 홍길동.hwp", ("홍길동", "7", "2-3")),
        ("10315 홍길동/이순신.hwp", ("홍길동", "15", "1-3")),
        ("홍길동/과제.hwp", ("홍길동", "", "")),
        ("홍길동 - 나의 꿈.docx", ("홍길동", "", "")),
        ("Period 3/Jane Doe.docx", ("Jane Doe", "", "Period 3")),
        ("Doe_Jane_essay_final.docx", ("Doe Jane", "", "")),
        ("JaneDoe.docx", ("Jane Doe", "", "")),
        ("jane-doe-essay.docx", ("jane doe", "", "")),
        ("Oluwaseun Adeyemi - Climate Change.docx", ("Oluwaseun Adeyemi", "", "")),
        ("Animal Farm - José Núñez.docx", ("José Núñez", "", "")),
        ("Golden Hour - Jane Doe.docx", ("Jane Doe", "", "")),
        ("submissions.zip/doejane_LATE_4821_99120_Climate Change.docx", ("Jane Doe", "", "")),
        ("smithjohn_48213_text.html", ("John Smith", "", "")),
        ("홍길동_48213_991203_10315 홍길동.hwp", ("홍길동", "15", "1-3")),
        ("Will Page_10315_assignsubmission_file_/Harry Potter.docx", ("Will Page", "", "")),
        ("길동 홍_77_assignsubmission_onlinetext_/onlinetext.html", ("길동 홍", "", "")),
    ],
)
def test_names_numbers_and_classes(path, expected, form):
    assert student(unicodedata.normalize(form, path)) == Student(*expected)


@pytest.mark.parametrize(
    "name",
    [
        "Climate Change",
        "Animal Farm - Draft 2",
        "My Summer Vacation",
        "Golden Hour",
        "essay_final_v2",
        "Untitled document (3)",
        "2024-03-15 essay",
        "essay 2115",
        "1984",
        "독후감",
        "기후변화",
        "나의 꿈",
        "정체성",
        "01 최종",
        "조선의 역사",
        "우리의 미래",
    ],
)
def test_a_title_is_no_name(name):
    assert student(f"{name}.docx") == Student()


def test_the_subject_of_an_essay_is_not_its_author():
    assert student("이순신.hwp", "이순신은 장군이다. 이순신의 배. 이순신을 존경한다.") == Student()
    assert student("Harry Potter.docx", "Harry is brave. Harry has friends. I like Harry.") == Student()
    assert student("Jane Doe.docx", "Jane Doe\nDoe 1\nI went home.\nDoe 2\nI slept.\nDoe 3").name == "Jane Doe"


def test_the_essay_shows_the_seam_in_a_canvas_name():
    assert student("adeyemiolu_4821_99120_a.docx", f"Olu Adeyemi\n{TEXT}").name == "Olu Adeyemi"
    assert student("adeyemiolu_4821_99120_a.docx").name == "adeyemiolu"


def test_a_file_that_cannot_be_read_still_has_its_student():
    assert student("10315 홍길동.hwp", AppError("password")) == Student("홍길동", "15", "1-3")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [("10315 홍길동", ("홍길동", "15", "1-3")), (" Will  Page ", ("Will Page", "", "")), ("=1+1", ("=1+1", "", ""))],
)
def test_a_cell_is_believed(cell, expected):
    assert student("김영희 선생님 응답.csv", cell=cell) == Student(*expected)


def test_numbers_are_masked_as_they_were_written():
    assert names_of([Source("a", ("10315 홍길동.hwp",), "", student("10315 홍길동.hwp"))]) == ("10315", "홍길동")


@given(st.lists(st.text("가홍길동김반번학년 _-.()013JaneDo\0ıİß'", max_size=30), max_size=3), st.text(max_size=10))
def test_any_name_gives_a_student(place, cell):
    assert "\0" not in guess_of(Submission("id", TEXT, tuple(place), cell)).student.name


def scanned(*stems, text=TEXT):
    return [one.name for one in students_of([guess_of(Submission(stem, text, (f"{stem}.txt",))) for stem in stems])]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_plain_names_count_where_most_files_have_one(form):
    names = ["Richard Roe", "Nguyễn Văn An", "Tran Van An", "Budi Santoso", "Xochitl Quispe"]
    titles = ["Animal Farm", "Mùa Xuân Đẹp", "Digital Citizenship", "Final Draft"]
    assert scanned(*(unicodedata.normalize(form, stem) for stem in names + titles)) == names + [""] * 4


def test_a_plain_name_among_other_files_is_no_student():
    assert scanned("Richard Roe") == [""]
    assert scanned("Richard Roe", "Budi Santoso", "essay1", "essay2") == [""] * 4
    assert scanned(*["Silent Spring"] * 3) == [""] * 3
    assert scanned("Silent Spring", "Moby Dick", text="I read Silent Spring and then Moby Dick.") == ["", ""]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Richard Roe", f"{TEXT * 5}\nName: Richard Roe"),
        ("Nguyễn Văn An", "Họ và tên: Nguyễn Văn An\nEm yêu văn học và sự bình an."),
        ("Nguyen Van An", "Họ và tên: Nguyễn Văn An\nEm yêu văn học và sự bình an."),
        ("Budi Santoso", "Nama saya Budi Santoso dan saya belajar budi pekerti."),
        ("สมชาย ใจดี", "ด.ช.สมชาย ใจดี เลขที่ 5\nผมรักโรงเรียน"),
    ],
)
def test_the_name_line_vouches_for_a_plain_name(name, text):
    assert student(f"{name}.docx", text) == Student(name)


def test_a_title_line_does_not_vouch_for_a_title():
    assert student("Liburan Sekolah.docx", "Liburan Sekolah\nSaya dan adik pergi ke pantai.") == Student()
    assert student("Mùa Xuân.docx", "Mùa Xuân\nEm rất thích Tết vì được về quê.") == Student()

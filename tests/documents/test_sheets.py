import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from office_oxide import XlsxWriter

from detector_app.documents.sheets import Columns, propose_columns
from detector_app.documents.sources import read_text, submissions
from detector_app.errors import AppError
from tests.documents.made import xlsx

KOREAN = ["타임스탬프", "이메일 주소", "학번", "이름", "잔반을 줄일 방법을, 근거와 함께 쓰시오."]
ENGLISH = ["Timestamp", "Username", "Student ID", "What is your name?", "Argue, with reasons, for a later bell. " * 8]
ESSAYS = [f'Essay {number}: "first", second; third.\n\n' + "More, and more words. " * 9 + "End." for number in range(3)]
ANSWERS = [["2026/03/02 9:00", "a@example.org", 10315 + n, f"학생{n}", essay] for n, essay in enumerate(ESSAYS)]


def write_csv(path, rows, separator=",", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def write_xlsx(path, sheets):
    book = XlsxWriter()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                book.set_cell(sheet, number, column, cell)
    book.save(path)
    return path


def read(path, chosen=None):
    return [
        (found.id.removeprefix(str(path)), found.student, getattr(found.text, "code", found.text))
        for found in submissions([path], columns={path: chosen} if chosen else None)
    ]


@pytest.mark.parametrize("headers", [KOREAN, ENGLISH], ids=["ko", "en"])
@pytest.mark.parametrize("above", [[], [["국어 수행평가, 1학기"], [], ["Teacher name", "Kim"], []]], ids=["", "titles"])
@pytest.mark.parametrize("form", [(",", "utf-8-sig"), (";", "cp949"), ("\t", "utf-16"), ("|", "utf-8"), None])
def test_a_google_form(tmp_path, headers, above, form):
    rows = [*above, headers, ANSWERS[0], [], *ANSWERS[1:]]
    path = write_csv(tmp_path / "a.csv", rows, *form) if form else write_xlsx(tmp_path / "a.xlsx", {"응답": rows})
    assert propose_columns(path) == ([header.strip() for header in headers], Columns(3, 4))
    assert read(path) == [
        (f":{len(above) + row}", f"{10315 + n} 학생{n}", ESSAYS[n]) for n, row in enumerate((2, 4, 5))
    ]


def test_two_long_answers_need_a_choice(tmp_path):
    path = write_csv(tmp_path / "a.csv", [["First name", "Last name", "Q1", "Q2"], ["Al", "Bo", *ESSAYS[:2]]])
    (found,) = submissions([path])
    assert (found.id, found.text.code, found.text.detail) == (str(path), "which_column", "C, D")
    assert propose_columns(path)[1] == Columns(0, 2)
    assert read(path, Columns(0, 3)) == [(":2", "Al Bo", ESSAYS[1])]


def test_a_repeated_question_is_not_the_essay_and_a_missing_answer_is_reported(tmp_path):
    question = "Write about it. " * 15
    rows = [["Name", "Question", "Work"], *(["Al", question, essay] for essay in ESSAYS), ["Bo", question, ""]]
    assert [text for _, _, text in read(write_csv(tmp_path / "a.csv", rows))] == [*ESSAYS, "no_text"]


def test_without_a_header_the_first_row_is_an_essay(tmp_path):
    path = write_csv(tmp_path / "a.csv", [answer[3:] for answer in ANSWERS], ";")
    assert propose_columns(path) == (["A", "B"], Columns(None, 1))
    assert read(path, Columns(0, 1)) == [(f":{n + 1}", f"학생{n}", ESSAYS[n]) for n in range(3)]


def test_every_worksheet_with_essays_is_read(tmp_path):
    sheets = {
        "안내": [[ESSAYS[2]]],
        "명단": [["이름"], ["학생0"]],
        "1반": [KOREAN, ANSWERS[0]],
        "2반": [KOREAN, ANSWERS[1]],
    }
    path = write_xlsx(tmp_path / "a.xlsx", sheets)
    assert read(path) == [(":1반:2", "10315 학생0", ESSAYS[0]), (":2반:2", "10316 학생1", ESSAYS[1])]
    with pytest.raises(AppError, match="many_essays"):
        read_text(path)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('name,essay\nAl,"Never closed\nBo,"Mine."\n', [("", "", "bad_quotes")]),
        ("name,essay\nAl,One, two\nBo,Mine.\n", [(":2", "Al", "bad_row"), (":3", "Bo", "Mine.")]),
        ("essay\nOne, two\nThree, four\n", [(":2", "", "One, two"), (":3", "", "Three, four")]),
        pytest.param(
            f"name,essay{',' * 16_382}\n" + f"Al,Mine.{',' * 16_382}\n" * 40,
            [(f":{row}", "Al", "Mine.") for row in range(2, 42)],
            id="wide",
        ),
        ("name,essay\n", [("", "", "no_text")]),
        ("", [("", "", "no_text")]),
    ],
)
def test_an_untidy_csv(tmp_path, text, expected):
    (tmp_path / "a.csv").write_text(text)
    assert read(tmp_path / "a.csv") == expected


@given(st.lists(st.text('ab가 ,;|\t"\n', max_size=30), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_any_punctuation_in_an_essay_survives(tmp_path_factory, middles, separator):
    essays = [f"A{middle}z" for middle in middles]
    rows = [["name", "essay"], *(["Al", essay] for essay in essays)]
    path = write_csv(tmp_path_factory.mktemp("sheet") / "a.csv", rows, separator, "utf-8-sig")
    assert [text for _, _, text in read(path)] == essays


def test_empty_rows_and_columns_before_a_worksheets_table_keep_their_numbers(tmp_path):
    (tmp_path / "a.xlsx").write_bytes(xlsx({"C3": "Name", "D3": "Essay", "C5": "Al", "D5": ESSAYS[0]}))
    assert propose_columns(tmp_path / "a.xlsx") == (["A", "B", "Name", "Essay"], Columns(2, 3))
    assert read(tmp_path / "a.xlsx") == [(":5", "Al", ESSAYS[0])]

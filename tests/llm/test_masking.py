import unicodedata

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from detector_app.llm.masking import Masker
from detector_app.llm.name_lists import KOREAN_WORDS

KOREAN = "환경 보호는 중요하다. 2024년에는 15000명이 1,250톤을 모았다. 우리는 인공지능과 정체성을 고민한다."
ENGLISH = "In 2019-2020 about 15000 people saw climate change, and driverless cars will cost $1,250.50."
KOREAN_LINES = [
    "3학년 2반 15번 홍길동",
    "3학년2반15번홍길동",
    "한빛고등학교 2학년 홍길동",
    "홍길동 (3학년 2반 15번)",
    "3-2 15번 홍길동",
    "3-2 홍길동",
    "10315 홍길동",
    "10315홍길동",
    "홍길동(10315)",
    "10315_홍길동",
    "이름: 홍길동",
    "**이름:** 홍길동",
    "성 명 ： 홍 길 동",
    "학번 10315 이름 홍길동",
    "| 학번 | 10315 | 성명 | 홍길동 |",
    "국어국문학과 2023110315 홍길동",
    "홍길동",
    "- 홍길동 -",
    "홍길동 올림",
    "환경을 지키자 - 홍길동",
    "안녕하세요. 저는 한빛고 2학년 홍길동입니다.",
    "제 이름은 홍길동이고 열일곱 살입니다.",
    "저는 홍길동이라고 합니다.",
]
ENGLISH_LINES = [
    "Jane Doe",
    "jane doe",
    "JANE DOE",
    "Doe, Jane",
    "Jane Q. Doe",
    "Name: Jane Doe   Date: 3 May",
    "name: jane doe",
    "By Jane Doe",
    "Climate Change by Jane Doe",
    "Jane Doe, Period 3",
    "Jane Doe 10315",
    "Student ID: 10315\nJane Doe",
    "Jane Doe\nMr. Okafor\nEnglish 101\n3 May 2024",
    "Sincerely,\nJane Doe",
    "Hello, my name is Jane Doe and I like cars.",
]
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=60)


def masked(text, names=()):
    return Masker(text, names).mask(text)


@pytest.mark.parametrize("layout", ["{line}\n{body}", "제목\n\n{line}\n\n{body}", "{body}\n{line}"])
@pytest.mark.parametrize("line", KOREAN_LINES)
def test_korean_name_lines(line, layout):
    text = layout.format(line=line, body=f"{KOREAN}\n" * 20 + "친구들은 길동이를, 나 홍길동은 책을 좋아한다.")
    result = Masker(text).mask(" ".join(text.split()))
    assert not any(secret in result for secret in ("길동", "길 동", "10315", "15번"))
    assert result.count(KOREAN) == 20 and "[NAME]이를, 나 [NAME]은" in result


@pytest.mark.parametrize("layout", ["{line}\n{body}", "Climate Change\n{line}\n{body}", "{body}\n{line}"])
@pytest.mark.parametrize("line", ENGLISH_LINES)
def test_english_name_lines(line, layout):
    text = layout.format(line=line, body=f"{ENGLISH}\n" * 20 + "They said that Jane's idea does work.")
    result = Masker(text).mask(" ".join(text.split()))
    assert not any(secret in result.lower() for secret in ("jane", "doe ", "10315", "okafor"))
    assert result.count(ENGLISH) == 20 and "that [NAME]'s idea does work" in result


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        (f"10315 홍길동 {KOREAN * 9}", "길동"),
        (f"나의 꿈 3학년 2반 15번 홍길동 {KOREAN * 9}", "길동"),
        (f"10315 김솔\n{KOREAN}", "김솔"),
        (f"남궁민수\n{KOREAN} 민수는 웃었다.", "민수"),
        (f"나의 꿈\n박믿음\n{KOREAN}", "믿음"),
        (f"이름: 응우옌티란\n{KOREAN}", "응우옌"),
        (f"Jane Doe Mr. Okafor English 101 {ENGLISH * 9}", "Doe"),
        (f"By Jane Doe {ENGLISH * 9}", "Doe"),
        (f"Xochitl Quispe\n{ENGLISH}", "Quispe"),
        (f"Will Young\n{ENGLISH}", "Young"),
        (f"Kim Min-jun\n{ENGLISH} So Minjun left.", "jun"),
        (f"Name: Siobhán O’Neil\n{ENGLISH} So O'Neil left.", "Neil"),
        (f"{ENGLISH}\nYour student,\nThandiwe", "Thandiwe"),
    ],
)
def test_less_usual_names_and_lost_line_breaks(text, secret):
    assert secret not in masked(text)


@pytest.mark.parametrize(
    ("secret", "placeholder"),
    [
        ("gil.dong+1@school.example.kr", "[EMAIL]"),
        ("010-1234-5678", "[PHONE]"),
        ("01012345678", "[PHONE]"),
        ("０１０－１２３４－５６７８", "[PHONE]"),
        ("02)123-4567", "[PHONE]"),
        ("+82 10 1234 5678", "[PHONE]"),
        ("(555) 010-4567", "[PHONE]"),
        ("555.010.4567", "[PHONE]"),
        ("080315-3234567", "[NUMBER]"),
        ("3학년 2반 15번", "[NUMBER]"),
    ],
)
def test_masked_by_shape(secret, placeholder):
    assert Masker("").mask(f"이것은 {secret}입니다.") == f"이것은 {placeholder}입니다."


@pytest.mark.parametrize(
    "title",
    [
        *(
            "정체성",
            "인공지능",
            "환경 보호",
            "나의 꿈",
            "독후감",
            "서론",
            "2024 독서 감상문",
            "우정",
            "고등학교 생활",
        ),
        *("Climate Change", "Driverless Cars", "My Summer Vacation", "Works Cited", "Introduction", "1984"),
        "저는 고등학생입니다. 저는 한국인입니다.",
        "나는 학생이라서",
        "2학년인 우리",
        "I am American. By 2050 it ends.",
    ],
)
def test_titles_years_and_figures_stay(title):
    text = f"{title}\n{KOREAN}\n{ENGLISH}"
    assert masked(text) == text


def test_given_names_are_masked_as_words_only():
    text = "민수가 민수기를 읽고 Al은 Also를 썼다. 김민수와 Al Roe."
    assert masked(text, ["김민수", "Al Roe", ""]) == "[NAME]가 민수기를 읽고 [NAME]은 Also를 썼다. [NAME]와 [NAME]."


@seeded
@given(st.sampled_from(KOREAN_LINES + ENGLISH_LINES), st.sampled_from(["NFC", "NFD"]), st.data())
def test_decomposed_and_invisible_characters_change_nothing(line, form, data):
    text = f"{line}\n{KOREAN} 010-1234-5678"
    characters = list(unicodedata.normalize(form, text))
    for position in data.draw(st.lists(st.integers(0, len(characters)), max_size=20)):
        characters.insert(position, data.draw(st.sampled_from("\u200b\u200d\u2060\ufeff\u00ad")))
    assert masked("".join(characters)) == masked(text)


@seeded
@given(st.text(st.characters(min_codepoint=0xAC00, max_codepoint=0xD7A3), min_size=3, max_size=4))
def test_any_labelled_korean_name_is_masked(name):
    assume(name not in KOREAN_WORDS)  # An empty name field can be followed by a word such as 한국어.
    assert masked(f"이름: {name}\n나, {name}에게 쓴다.") == "이름: [NAME]\n나, [NAME]에게 쓴다."


@seeded
@given(st.lists(st.sampled_from(KOREAN_LINES + ENGLISH_LINES) | st.text(max_size=20)).map("\n".join))
def test_masking_twice_changes_nothing(text):
    masker = Masker(text)
    assert masker.mask(masker.mask(text)) == masker.mask(text)

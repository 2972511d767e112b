import textwrap

import pytest

from detector_app.documents.readers.wraps import joined


def test_kiwi_mends_words_where_the_file_keeps_no_trailing_space():
    lines = [
        "버려진 음식은 처리하는 데 많은 비",
        "용이 들 뿐만 아니라 온실가스를",
        "배출해 환경에도 부담",
        "을 준다.",
        "끝",
    ]
    assert joined([lines]) == [
        "버려진 음식은 처리하는 데 많은 비용이 들 뿐만 아니라 온실가스를 배출해 환경에도 부담을 준다. 끝"
    ]


@pytest.mark.parametrize("width", [17, 23, 31])
def test_wraps_between_words_and_wraps_with_their_spaces_lose_nothing(samples, width):
    text = " ".join(samples["ko"].split())
    anywhere = [text[start : start + width] for start in range(0, len(text), width)]
    marked = [
        line.lstrip() + " " * after.startswith(" ") for line, after in zip(anywhere, [*anywhere[1:], ""], strict=True)
    ]
    between_words = textwrap.wrap(text, width)
    half_marked = [line + " " * (number % 2) for number, line in enumerate(between_words)]
    for lines in (between_words, half_marked, marked):
        assert joined([lines])[0].split() == text.split()


def test_a_hyphen_stays_unless_the_word_is_found_whole():
    assert joined([["a well-", "known time-", "table"], ["Timetable"]]) == ["a well-known timetable", "Timetable"]

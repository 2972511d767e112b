import unicodedata

import pytest

from detector_app.text.normalise import Disguises, normalise
from detector_app.text.spans import Span


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("It’s “fine” — really…", 'It\'s "fine" - really...'),
        ("# Title\n\n- **one** _two_\n1. [three](https://a.example/b)", "Title one two three"),
        ("끝났다.다음 날 , ①번은 ㅋㅋ", "끝났다. 다음 날, ①번은 ㅋㅋ"),
        (unicodedata.normalize("NFD", "학교 café"), "학교 café"),
        ("sch\u200bооl is а place", "school is a place"),
        ("Он сказал, а я нет; α is small", "Он сказал, а я нет; α is small"),
        ("snake_case and 3.14 stay", "snake_case and 3.14 stay"),
    ],
)
def test_only_the_wording_is_left(typed, expected):
    assert normalise(typed)[0].text == expected


def test_disguises_are_counted_but_ordinary_marks_are_not():
    assert normalise("sch\u200bооl da\u2060y")[1] == Disguises(hidden=2, look_alike=2)
    assert normalise("\ufeffA fam\xadily 👨\u200d👩\u200d👧 ❤\ufe0f")[1] == Disguises(0, 0)


def test_a_span_maps_back_over_emoji_and_decomposed_hangul():
    original = "😀 **" + unicodedata.normalize("NFD", "학교에") + "** 간다"
    text, _ = normalise(original)
    start = text.text.index("학교에")
    assert text.original(Span(start, start + 3)).of(original) == unicodedata.normalize("NFD", "학교에")

"""What holds for any text, however odd."""

import unicodedata
from itertools import pairwise

from hypothesis import example, given
from hypothesis import strategies as st

from detector_app.text import segments
from detector_app.text.essay import prepare
from detector_app.text.normalise import normalise

SET_SENTENCE = "Write about the day that you moved to a new school."
PROSE = [
    "The river froze in the winter when my sister was born. ",
    "우리는 아침마다 학교에 걸어서 간다. ",
    SET_SENTENCE,
]
INVISIBLE = "\u200b\u200d\u2060\ufeff\xad\u202e\U000e0041"
ODD = [
    *"ab 가나.,!?\n\r\t*#_`'\"“—…>-😀ﬁＡ𝐀İ\u0301\u1100\u1161\u11a8\u3164\u2028\0\ud83d",
    *INVISIBLE,
    *("👨\u200d👩\u200d👧", "❤\ufe0f", "🇰🇷", "ก่", "\r\n", "\nReferences\n", "[x](http://a)", "1. "),
]
PLAIN_LETTERS = st.lists(st.sampled_from([*ODD, *PROSE * 4]), max_size=60).map("".join)
TEXTS = st.lists(st.sampled_from([*ODD, *PROSE * 4, "schоol"]), max_size=60).map("".join) | st.text(max_size=60)


@given(TEXTS)
@example("It ended.**Then")
def test_every_character_maps_back_in_order(original):
    text, _ = normalise(original)
    assert len(text.starts) == len(text.ends) == len(text.text)
    assert list(text.starts) == sorted(text.starts)
    assert all(0 <= start <= end <= len(original) for start, end in zip(text.starts, text.ends, strict=True))


@given(PLAIN_LETTERS)
def test_every_letter_maps_back_to_itself(original):
    text, _ = normalise(original)
    for letter, start, end in zip(text.text, text.starts, text.ends, strict=True):
        if letter.isalpha():
            source = unicodedata.normalize("NFKD", original[start:end])
            assert set(unicodedata.normalize("NFKD", letter)) <= set(source)
            assert sum(map(str.isalpha, source)) <= 3


@given(TEXTS)
def test_the_result_is_one_line_that_can_be_stored(original):
    text = normalise(original)[0].text
    assert text.encode().decode() == " ".join(text.split())


@given(PLAIN_LETTERS)
def test_decomposing_changes_nothing(original):
    assert normalise(unicodedata.normalize("NFD", original))[0].text == normalise(original)[0].text


@given(TEXTS, st.integers(0, 1000), st.sampled_from(INVISIBLE))
def test_an_invisible_character_changes_nothing(original, place, invisible):
    place %= len(original) + 1
    assert normalise(original[:place] + invisible + original[place:])[0].text == normalise(original)[0].text


@given(TEXTS)
def test_passages_and_their_words_lie_in_order_in_the_original(original):
    essay = prepare(original, [SET_SENTENCE])
    for spans in ([passage.span for passage in essay.passages], essay.left_out):
        assert all(0 <= span.start < span.end <= len(original) for span in spans)
        assert all(span.end <= following.start for span, following in pairwise(spans))
    for passage in essay.passages:
        for word in segments.words(passage.text):
            found = essay.locate(passage, word)
            assert passage.span.start <= found.start < found.end <= passage.span.end
            if word.of(passage.text) in ("river", "학교에"):
                assert normalise(found.of(original))[0].text == word.of(passage.text)
    assert essay.length > 0 or not any("river" in passage.text for passage in essay.passages)

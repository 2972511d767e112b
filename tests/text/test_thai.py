import regex
from hypothesis import given
from hypothesis import strategies as st

from detector_app.llm.generate import Rewrite
from detector_app.text import segments
from detector_app.text.essay import prepare
from detector_app.wording.evidence import Mark, word_diff

# Model-written.
FIRST = "ยายของฉันเลี้ยงผึ้งไว้หลังโรงเก็บของมาตั้งแต่ พ.ศ. 2530 โดยไม่เคยสวมถุงมือเลย"
SECOND = "ฉันไม่เชื่อจนกระทั่งเช้าวันที่วิ่งผ่านรังผึ้งเร็ว ๆ เพราะกลัวตกรถ"


def cut(by, text):
    return [span.of(text) for span in by(text)]


def test_words_and_sentences_are_found_without_spaces_or_full_stops():
    assert cut(segments.words, "วันนี้ฉันไปโรงเรียนกับเพื่อน")[-5:] == ["ฉัน", "ไป", "โรงเรียน", "กับ", "เพื่อน"]
    assert cut(segments.sentences, f"{FIRST} {SECOND}") == [FIRST, SECOND]
    essay = prepare(f"{FIRST} {SECOND}")
    assert (essay.language, 25 < essay.length < 45) == ("th", True)


@given(st.lists(st.sampled_from([FIRST, SECOND, " ", "ก" * 90, "AI", "(1)"]), max_size=20))
def test_words_hold_every_letter_once_and_keep_their_marks(parts):
    text = FIRST + "".join(parts)
    words = cut(segments.words, text)
    assert "".join(words) == text.replace(" ", "")
    assert not any(regex.match(r"\p{M}", word) for word in words if segments.thai.is_thai(text))


def test_a_thai_word_in_an_english_essay_stays_one_word():
    assert cut(segments.words, "My aunt always said ฉันไปโรงเรียน before she left.")[4] == "ฉันไปโรงเรียน"


def test_a_rewrite_differs_by_the_word():
    runs = list(word_diff(None, Rewrite("ฉันไปโรงเรียนกับเพื่อน", "ฉันไปตลาดกับเพื่อน", "")))
    assert [run for run in runs if run[1] != Mark.PLAIN] == [("โรงเรียน", Mark.REMOVED), ("ตลาด", Mark.ADDED)]
    assert "".join(text for text, mark in runs if mark != Mark.ADDED).strip() == "ฉันไปโรงเรียนกับเพื่อน"

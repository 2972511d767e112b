import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector_app.documents.limits import MAX_CHARACTERS
from detector_app.errors import AppError
from detector_app.lab.reformat import REFORMATS
from detector_app.text import segments
from detector_app.text.essay import prepare


@given(st.lists(st.sampled_from(["word", "end.", "Dr.", "끝이다.", "x" * 90, '"so?"', "a,"]), max_size=300))
def test_passages_hold_every_word_once_and_stay_short(words):
    text = " ".join(words)
    found = [span.of(text) for span in segments.passages(text)]
    assert "".join(found).replace(" ", "") == text.replace(" ", "")
    assert all(segments.size(passage) < 4 * segments.PASSAGE_SIZE for passage in found)


def test_abbreviations_do_not_end_a_sentence():
    text = 'Dr. Kim met J. K. Rowling. "Why?" 그는 물었다. So what'
    assert [s.of(text) for s in segments.sentences(text)] == [
        "Dr. Kim met J. K. Rowling.",
        '"Why?"',
        "그는 물었다.",
        "So what",
    ]


@pytest.mark.parametrize("language", ["ko", "en"])
@pytest.mark.parametrize("name", REFORMATS)
def test_reformatting_leaves_the_same_passages(samples, language, name):
    changed = REFORMATS[name](samples[language].replace("First", '"First"').replace("첫째", '"첫째"'))
    clean = samples[language].replace("First", '"First"').replace("첫째", '"첫째"')
    assert [p.text for p in prepare(changed).passages] == [p.text for p in prepare(clean).passages]
    assert prepare(changed).language == language


def test_code_inside_an_essay_is_left_out_and_reported(samples):
    code = "for (i = 0; i < n; i++) { total[i] = f(x_i) | y_i; } " * 30
    essay = prepare(f"{samples['en']}\n{code}.")
    assert essay.left_out
    assert all("total[i]" in span.of(essay.original) for span in essay.left_out)
    assert essay.length > 200


def test_a_repeated_sentence_counts_once():
    sentence = "The river behind our house froze solid in the winter when my youngest sister was born. "
    assert prepare(sentence * 40).length <= len(sentence.split())


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(AppError, match="too_large"):
        prepare("a" * (MAX_CHARACTERS + 1))

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector_app.text.essay import prepare
from detector_app.text.spans import Span, merged, without

QUOTATION = "The child who is hurried through the morning learns that time belongs to other people, " * 3
AROUND = {
    "en": (
        ["Jane Doe", "Ms. Park", "English 10", "3 March 2027", "Why Should School Start Later?"],
        ["## Part two", f"> {QUOTATION}", f"“{QUOTATION}” (Lee 14)"],
        ["Works Cited", "Lee, A. Mornings. Penguin, 2019.", "https://example.org/sleep"],
    ),
    "ko": (
        ["급식 잔반을 줄이자", "3학년 2반 15번 홍길동"],
        ["2. 본론"],
        ["[참고 문헌]", "김하나, 『급식의 미래』, 2020."],
    ),
}
SPANS = st.builds(lambda start, size: Span(start, start + size), st.integers(0, 40), st.integers(1, 9))


def judged(essay):
    return [passage.text for passage in essay.passages]


@pytest.mark.parametrize("language", AROUND)
def test_titles_names_quotations_and_references_are_left_out(samples, language):
    head, middle, foot = AROUND[language]
    first, *rest = samples[language].split("\n\n")
    essay = prepare("\n".join([*head, first, *middle, *rest, *foot]))
    assert judged(essay) == judged(prepare(samples[language]))
    assert [span.of(essay.original) for span in essay.left_out] == [*head, *middle, *foot]


@pytest.mark.parametrize("language", AROUND)
@pytest.mark.parametrize(
    "typed",
    [
        lambda text: textwrap.fill(text, 30),
        lambda text: text.replace(". ", "\n").replace(".", ""),
        lambda text: textwrap.indent(text, "> "),
    ],
    ids=["narrow", "a line for each sentence", "all quoted"],
)
def test_the_way_of_typing_loses_little_or_nothing(samples, language, typed):
    assert prepare(typed(samples[language])).length >= 0.8 * prepare(samples[language]).length


def test_the_assignment_is_left_out_however_it_was_copied(samples):
    assignment = "Should schools start later? Take a position, and support it with two reasons."
    copied = "SHOULD schools start later? Take a position and support\nit with two reasons. "
    assert judged(prepare(copied + samples["en"], [assignment])) == judged(prepare(samples["en"]))


@given(SPANS, st.lists(SPANS, max_size=6))
def test_without_leaves_exactly_the_rest(span, holes):
    def points(spans):
        return [at for each in spans for at in range(each.start, each.end)]

    assert points(without(span, merged(holes))) == sorted(set(points([span])) - set(points(holes)))

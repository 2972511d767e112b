import textwrap

import pytest

from detector_app.scans.shared_text import shared_sentences
from detector_app.text.essay import prepare

SHEETS = {
    "en": (
        "Write about an experience that changed the way you see your community.",
        "Support each of your claims with a concrete example from your own life.",
        "Your work will be graded on clarity, organisation and depth of reflection.",
    ),
    "ko": (
        "공동체를 바라보는 시각을 바꾼 경험에 대해 쓰시오.",
        "주장마다 자신의 삶에서 찾은 구체적인 사례를 근거로 제시하시오.",
        "글의 명료성과 구성, 성찰의 깊이를 기준으로 평가합니다.",
    ),
}


@pytest.fixture(params=["ko", "en"])
def handed(request, essays):
    """The sheet's sentences, the sheet, and essays."""
    return SHEETS[request.param], " ".join(SHEETS[request.param]) + "\n", essays[request.param]


def shared(texts, assignment=""):
    return shared_sentences(lambda: texts, assignment)


def test_a_sheet_in_most_files_is_found_once_however_it_is_wrapped(handed):
    sentences, sheet, own = handed
    texts = [textwrap.fill(sheet + essay, 70) for essay in own[:5]] + [sheet + own[5], *own[6:9]]
    assert shared(texts) == sentences


def test_it_takes_five_files_and_most_of_the_class(handed):
    sentences, sheet, own = handed
    assert shared([sheet + essay for essay in own[:4]]) == ()
    assert shared([sheet + essay for essay in own[:5]] + own[5:10]) == ()
    assert shared([sheet + essay for essay in own[:5]] + own[5:9]) == sentences


def test_the_assignment_is_not_shown_again(handed):
    sentences, sheet, own = handed
    assert shared([sheet + essay for essay in own[:5]], sentences[0]) == sentences[1:]


@pytest.mark.parametrize("others", [0, 1, 4])
def test_an_essay_that_most_of_the_class_copied_is_not_a_sheet(handed, others):
    _, _, own = handed
    retouched = [f"Name: Pupil {n}\n" + own[0].replace(" ", f" {n} ", n) for n in range(8)]
    assert shared([*retouched, *own[1 : 1 + others]]) == ()


def test_nor_when_a_few_added_to_it(handed):
    _, _, own = handed
    assert shared([own[0]] * 6 + [f"{own[0]}\n{own[1]}", f"{own[0]}\n{own[2]}"]) == ()


def test_the_sheet_goes_and_the_copied_essay_stays(handed):
    sentences, sheet, own = handed
    assert shared([sheet + own[0]] * 8 + [sheet + own[1], sheet + own[2], sheet]) == sentences


def test_a_last_instruction_without_a_full_stop_is_left_out_too(essays):
    line = "Remember to give your own opinion and to support it with at least three examples from the novel we read"
    texts = [f"{line}\n{essay}" for essay in essays["en"][:5]]
    assert shared(texts) == (line,)
    assert "three examples" not in prepare(texts[0], shared(texts)).normalised.text

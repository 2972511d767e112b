from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector_app.signals.base import Measurement, Signal
from detector_app.signals.style import Style, essay_score
from detector_app.verdict.decide import Outcome, Reason, decide
from detector_app.verdict.passages import SWITCH_COST, flag_passages
from detector_app.verdict.profile import Band, Fusion, Profile, Term

PEOPLE = tuple(np.linspace(-2, 2, 199))
BANDS = (
    Band(min_length=100, unclear=2, likely_ai=4, human_scores=PEOPLE),
    Band(min_length=300, unclear=1, likely_ai=2, human_scores=PEOPLE),
)
STYLE, REWRITE = {"style": Term(weight=1, centre=0)}, {"rewrite": Term(weight=-2, centre=1)}
PROFILE = Profile(
    language="en",
    min_length=100,
    fusions=(Fusion(terms=STYLE, bands=BANDS), Fusion(terms=STYLE | REWRITE, bands=BANDS)),
    passage_threshold=0,
    max_novelty=0.5,
    clouds=(),
)
SCORES = st.lists(st.floats(-8, 8), min_size=1, max_size=8)


def style(value, novelty=0.0, key="style"):
    return Style(Signal.STYLE, value, "", key, (value, value), novelty)


def rewrite(value, key="rewrite"):
    return Measurement(Signal.REGENERATION, value, "", key)


@pytest.mark.parametrize(
    ("value", "length", "outcome"),
    [(3, 300, "likely_ai"), (3, 299, "unclear"), (2, 300, "unclear"), (0.5, 300, "no_signs")],
)
def test_thresholds_follow_the_length(value, length, outcome):
    verdict = decide(PROFILE, length, [style(value)])
    assert verdict.outcome == outcome
    assert any(verdict.flagged) == (outcome != "no_signs")


def test_the_error_rate_counts_people_who_score_as_high_and_is_never_zero():
    assert decide(PROFILE, 300, [style(-0.001)]).error_rate.as_high == 100
    assert decide(PROFILE, 300, [style(9)]).error_rate.per_hundred == 0.5


@pytest.mark.parametrize(("local", "remote"), [(0, -9), (1.5, -9), (3, 9)])
def test_an_endpoint_moves_a_verdict_only_to_unclear(local, remote):
    verdict = decide(PROFILE, 300, [style(local)], [rewrite(remote)])
    assert (verdict.outcome, verdict.reason) == (Outcome.UNCLEAR, Reason.ENDPOINT_DISAGREES)
    assert verdict.error_rate == decide(PROFILE, 300, [style(local)]).error_rate
    assert verdict.contributions == {"style": local, "rewrite": -2 * (remote - 1)}


def test_a_signal_from_another_model_does_not_count():
    assert decide(PROFILE, 300, [style(0)], [rewrite(-9, "other")]) == decide(PROFILE, 300, [style(0)])
    assert decide(PROFILE, 300, [style(9, key="other")]).reason == Reason.MODEL_NOT_CALIBRATED


def test_unfamiliar_writing_is_unclear():
    verdict = decide(PROFILE, 300, [style(9, novelty=0.6)])
    assert (verdict.outcome, verdict.reason) == (Outcome.UNCLEAR, Reason.UNFAMILIAR_WRITING)


@given(SCORES)
def test_the_flags_are_the_best_division(scores):
    def worth(flags):
        return sum(s for s, f in zip(scores, flags, strict=True) if f) - SWITCH_COST * sum(
            a != b for a, b in pairwise(flags)
        )

    assert worth(flag_passages(scores, 0)) == pytest.approx(max(map(worth, product([False, True], repeat=len(scores)))))


@given(SCORES)
def test_the_essay_score_lies_between_the_mean_and_the_highest_passage(scores):
    assert np.mean(scores) - 1e-9 <= essay_score(np.array(scores)) <= max(scores) + 1e-9


def test_a_substantial_part_raises_the_score_far_more_than_scattered_passages():
    together, apart = np.array([4.0] * 6 + [-4.0] * 6), np.array([4.0, -4.0] * 6)
    assert essay_score(together) > essay_score(apart) + 2

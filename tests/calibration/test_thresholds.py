"""The statistics, on simulated writers."""

from dataclasses import replace
from statistics import fmean
from types import SimpleNamespace

import numpy as np
import pytest

from detector_app.calibration.adjust import adjusted, with_floors
from detector_app.calibration.fit import Labelled, fit_language, fit_profile
from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.signals.base import Signal
from detector_app.signals.regeneration import Regeneration, Similarities
from detector_app.signals.style import summarise
from detector_app.verdict.decide import decide
from detector_app.verdict.thresholds import ESSAYS_NEEDED, conformal_threshold


@pytest.fixture
def standard(engine):
    return engine.setup.standard("en").profile


def limits(profile):
    return np.array([(band.unclear, band.likely_ai) for fusion in profile.fusions for band in fusion.bands])


def flagged(profile, writers):
    return fmean(decide(profile, w.length, [w.style, *w.others]).outcome == "likely_ai" for w in writers)


def test_the_number_needed_is_the_least_that_holds_one_in_two_hundred():
    assert 1 / (ESSAYS_NEEDED + 1) <= 0.005 < 1 / ESSAYS_NEEDED
    assert conformal_threshold(range(ESSAYS_NEEDED), 0.005) == ESSAYS_NEEDED - 1


@pytest.mark.parametrize("count", [1, 30, ESSAYS_NEEDED - 1])
def test_a_small_sample_lowers_nothing(standard, writers, count):
    assert (limits(adjusted(standard, writers(count, -4))) == limits(standard)).all()


def test_polished_students_raise_every_threshold_until_none_of_them_is_flagged(standard, writers):
    students = writers(30, 1.2)
    own = adjusted(standard, students)
    assert flagged(standard, students) > 0.4
    assert flagged(own, students) == 0
    assert (limits(own) > limits(standard)).all()
    assert flagged(own, writers(1000, 1.2)) < 0.08
    assert flagged(own, writers(100, 3, llm=True)) == 1


def test_enough_essays_lower_only_their_own_length_and_only_to_the_standard_unclear(standard, writers):
    before, after = standard.fusions[0].bands, adjusted(standard, writers(ESSAYS_NEEDED, -4)).fusions[0].bands
    assert after[0].likely_ai == before[0].unclear < before[0].likely_ai
    assert after[1:] == before[1:]


def test_a_fitted_profile_holds_its_bound_on_new_students(standard, writers):
    rates, new = [], writers(500, 0)
    for _ in range(8):
        profile = fit_profile("en", writers(ESSAYS_NEEDED, 0) + writers(40, 2, llm=True))
        rates.append(flagged(profile, new))
    assert fmean(rates) < 0.015
    assert flagged(profile, writers(100, 2, llm=True)) > 0.95
    rough = fit_profile("en", writers(ESSAYS_NEEDED, -4) + writers(40, 2, llm=True))
    assert flagged(rough, writers(100, -1.2)) == 1
    assert flagged(with_floors(rough, standard), writers(100, -1.2)) == 0


def rewritten(writer, value):
    reading = Regeneration(Signal.REGENERATION, value, "", "regeneration:x", (), Similarities(value, 0))
    return replace(writer, others=(reading,))


def test_only_the_fitted_endpoint_can_raise_a_verdict_to_likely_ai(writers):
    people = [rewritten(one, -1 + 0.002 * n) for n, one in enumerate(writers(ESSAYS_NEEDED, 0))]
    models = [rewritten(one, 0.002 * n) for n, one in enumerate(writers(40, 0.5, llm=True))]
    profile = fit_profile("en", people + models).model_copy(update={"endpoint": "its (host)"})
    (essay,) = writers(1, 0.2, spread=0)
    remote = rewritten(essay, 0.1).others
    assert decide(profile, 150, [essay.style]).outcome == "no_signs"
    assert decide(profile, 150, [essay.style], remote, "its (host)").outcome == "likely_ai"
    for other in ("another (host)", ""):
        assert decide(profile, 150, [essay.style], remote, other).reason == "endpoint_disagrees"
    one_refused = [replace(people[0], others=()), *people[1:], *models]
    assert not fit_profile("en", one_refused).keys_of(Signal.REGENERATION)


def labelled(count, signal, seed):
    """More features than texts, so that a probe separates its training texts whatever they are."""
    random, essay = np.random.default_rng(seed), SimpleNamespace(language="vi", length=150)
    features = (random.normal(size=(count, 1, 300)) + random.normal(size=(count, 3, 300))).astype(np.float32)
    return [Labelled(essay, bool(n % 2), str(n // 2), features[n] + n % 2 * signal) for n in range(count)]


@pytest.mark.parametrize(("signal", "least", "most"), [(0.0, 0.0, 0.05), (0.6, 0.9, 1.0)])
def test_a_heads_thresholds_come_from_texts_that_it_never_saw(signal, least, most):
    fitted, _ = fit_language(labelled(200, signal, 0), "encoder", CancelToken())
    rates = {False: [], True: []}
    for text in labelled(400, signal, 1):
        style = summarise(fitted.head, "", text.features, [np.zeros(1, int)] * 3)
        rates[text.llm].append(decide(fitted.profile, 150, [style]).outcome == "likely_ai")
    assert fmean(rates[False]) <= 0.03
    assert least <= fmean(rates[True]) <= most


def test_a_head_needs_texts_of_both_kinds():
    with pytest.raises(AppError, match="too_few_texts"):
        fit_language(labelled(40, 1, 0)[::2], "encoder", CancelToken())

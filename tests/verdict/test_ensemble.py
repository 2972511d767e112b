import numpy as np
import pytest

from detector_app.verdict.ensemble import (
    ALPHAS,
    Ensemble,
    fit_ensemble,
    kde_threshold,
    roc_auc,
    sigmoid_ensemble,
    sweep_threshold,
    weighted_sum,
)

IS_LLM = np.repeat([False, True], 400)


def noisy(gap: float, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).normal(size=len(IS_LLM)) + gap * IS_LLM


def test_the_two_equations() -> None:
    assert weighted_sum(2.0, -1.0, 0.7) == pytest.approx(1.1)
    assert sigmoid_ensemble(3.0, -1.0) == pytest.approx(1 / (1 + np.exp(-1)))
    assert sigmoid_ensemble(-1e9, -1e9) == 0
    assert (ALPHAS[0], ALPHAS[1], ALPHAS[-1]) == (0.1, 0.15, 0.9)


def test_auc_counts_a_tie_as_half() -> None:
    assert roc_auc(np.array([1.0, 2, 2, 3]), np.array([False, False, True, True])) == 0.875


def test_sweep_takes_the_cut_with_the_best_f1() -> None:
    assert sweep_threshold(np.arange(6.0), np.array([0, 0, 1, 0, 1, 1], bool)) == 1.5


def test_kde_finds_where_the_densities_meet() -> None:
    assert kde_threshold(noisy(2, 0), IS_LLM) == pytest.approx(1, abs=0.15)
    assert 20 < kde_threshold(noisy(100, 0), IS_LLM) < 80


def test_kde_ignores_a_crossing_in_the_tail() -> None:
    scores = noisy(2, 0)
    scores[-3:] = -6
    assert kde_threshold(scores, IS_LLM) == pytest.approx(1, abs=0.15)


def test_fit_measures_directions_and_leans_on_the_better_signal() -> None:
    ensemble = fit_ensemble(50 - 10 * noisy(3, 1), noisy(0.5, 2), IS_LLM)
    assert (ensemble.tocsin.direction, ensemble.simllm.direction) == (-1, 1)
    assert ensemble.alpha >= 0.8
    assert fit_ensemble(noisy(0.5, 1), noisy(3, 2), IS_LLM).alpha <= 0.2
    model, person, torn = ensemble.read(20, 0.5), ensemble.read(50, 0), ensemble.read(20, -3)
    assert person.weighted < ensemble.weighted.kde < model.weighted
    assert person.sigmoid < ensemble.sigmoid.sweep < model.sigmoid
    assert torn.disagreement > 3 > 1 > model.disagreement
    assert Ensemble.model_validate_json(ensemble.model_dump_json()) == ensemble


def test_a_constant_signal_does_no_harm_and_one_label_is_refused() -> None:
    ensemble = fit_ensemble(noisy(3, 1), np.ones(len(IS_LLM)), IS_LLM)
    assert ensemble.read(0, 1).weighted < ensemble.weighted.sweep < ensemble.read(3, 1).weighted
    with pytest.raises(ValueError, match="people and by models"):
        fit_ensemble([1, 2], [1, 2], [True, True])

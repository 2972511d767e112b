import numpy as np

from detector_app.lab.edits import apply_edits
from detector_app.verdict.thresholds import LIKELY_AI, band, conformal_threshold, threshold


def test_a_conformal_threshold_holds_its_rate_for_new_scores():
    draws = np.random.default_rng(0).normal(size=(4000, 60))
    exceeded = np.mean([row[0] > conformal_threshold(list(row[1:]), 0.05) for row in draws])
    assert 0.04 < exceeded < 0.06


def test_a_small_source_that_scores_high_governs_the_threshold():
    usual, fluent = list(np.linspace(0, 1, 20_000)), list(np.linspace(2, 3, 60))
    assert conformal_threshold(usual + fluent, LIKELY_AI[0]) <= 1
    assert threshold({"usual": usual, "fluent": fluent}, LIKELY_AI) > 2.9


def test_none_of_a_source_too_small_for_a_percentile_is_flagged():
    assert band(100, {"usual": list(np.linspace(0, 1, 20_000)), "rare": list(np.linspace(2, 3, 28))}).likely_ai == 3


def test_edits_replace_insert_and_delete_words():
    assert (
        apply_edits("me  and him\ngoed home now", [(0, 3, "He and I"), (3, 4, "went"), (5, 6, "")])
        == "He and I went home"
    )

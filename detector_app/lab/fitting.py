"""Fits one style head: for each family of model writing, a probe and an n-gram model against people's texts."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.svm import LinearSVC

from detector_app.calibration.probe import Mask, balanced, fisher_direction, fitted
from detector_app.lab.examples import Examples
from detector_app.lab.splits import Item, is_humanised
from detector_app.models.inference import Floats, unit
from detector_app.signals.style_head import BUCKETS, StyleHead

FAMILIES = {"ko": ("current", "other"), "en": ("current", "other", "humanised")}
GRAM_SHARE = {"current": 0.35, "other": 0.6, "humanised": 0.4}

_GRAM_C = 0.5
_CLUSTERS = 24


def family_of(item: Item) -> str:
    if not item.is_llm:
        return "people"
    if item.is_current:
        return "current"
    return "humanised" if is_humanised(item.record) or item.record.attack == "dipper" else "other"


def fit_head(examples: Examples, trains: Callable[[Item], bool], gram_share: float | None = None) -> StyleHead:
    """From the items for which `trains` holds. People's passages score about 0, and a family's own about 1."""
    chosen = np.array([trains(item) for item in examples.items])
    rows = examples.by_row(chosen) & ~_unmatched_endings(examples)
    centre, spread = examples.scale
    families = examples.by_row([family_of(item) for item in examples.items])
    sources = examples.by_row([item.source for item in examples.items])
    columns: list[tuple[Floats, Floats, float]] = []
    for family in FAMILIES[examples.language]:
        used = rows & np.isin(families, ("people", family))
        is_llm = families[used] == family
        if not is_llm.any():
            columns.append((np.zeros(len(centre)), np.zeros(BUCKETS), 0.0))
            continue
        weights = _weights(is_llm, sources[used], paired=family == "current")
        share = GRAM_SHARE[family] if gram_share is None else gram_share
        probe, probe_bias = fitted(fisher_direction, examples.damped[used], is_llm, weights, 1 - share)
        grams = np.zeros(BUCKETS)
        grams[examples.common_buckets], gram_bias = fitted(_grams, examples.grams[used], is_llm, weights, share)
        columns.append((probe, grams, probe_bias + gram_bias))
    probes, gram_weights, biases = (np.array(part, np.float32).T for part in zip(*columns, strict=True))
    clusters = unit(KMeans(_CLUSTERS, n_init=1, random_state=0).fit(unit(examples.essays[chosen])).cluster_centers_)
    return StyleHead(examples.language, examples.encoder, centre, spread, probes, gram_weights, biases, clusters)


def _unmatched_endings(examples: Examples) -> Mask:
    """Where the person's text was cut off, its mirror's last passage would teach that conclusions are a model's."""
    endings = np.zeros(len(examples.features), bool)
    for index, item in enumerate(examples.items):
        endings[examples.passages_of(index).stop - 1] = item.truncated_partner
    return endings


def _weights(is_llm: Mask, sources: NDArray[Any], paired: bool) -> Floats:
    """Both labels weigh the same; where texts are `paired`, also within each source, so that genre tells nothing."""
    weights = np.ones(len(is_llm))
    for source in np.unique(sources[~is_llm]) if paired else ():
        people, mirrors = (sources == source) & ~is_llm, (sources == source) & is_llm
        ratio = np.sqrt(people.sum() / max(mirrors.sum(), 50))
        weights[people], weights[mirrors] = 1 / ratio, ratio
    return balanced(weights, is_llm)


def _grams(counts: Any, is_llm: Mask, weights: Floats) -> Floats:
    direction: Floats = LinearSVC(C=_GRAM_C, dual=True, tol=0.1, random_state=0).fit(counts, is_llm, weights).coef_[0]
    return direction

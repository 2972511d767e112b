"""Fits one style head: for each family of model writing, a probe and an n-gram model against people's texts."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.svm import LinearSVC

from detector_app.lab.examples import Examples
from detector_app.lab.splits import Item, is_humanised
from detector_app.models.inference import Floats, unit
from detector_app.signals.style_head import BUCKETS, StyleHead

Mask = NDArray[np.bool_]

FAMILIES = {"ko": ("current", "other"), "en": ("current", "other", "humanised")}
GRAM_SHARE = {"current": 0.35, "other": 0.6, "humanised": 0.4}

_RIDGES = (0.03, 0.33, 0.33)  # For the three parts of `pooled`.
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
        probe, probe_bias = _fitted(_probe, examples.damped[used], is_llm, weights, 1 - share)
        grams = np.zeros(BUCKETS)
        grams[examples.common_buckets], gram_bias = _fitted(_grams, examples.grams[used], is_llm, weights, share)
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
    weights[is_llm] *= weights[~is_llm].sum() / weights[is_llm].sum()
    return weights / float(weights.mean())


def _probe(features: Floats, is_llm: Mask, weights: Floats) -> Floats:
    """Fisher's linear discriminant with a ridge."""
    sides = (np.array([~is_llm, is_llm]) * weights).astype(np.float32)
    means = sides @ features / sides.sum(1, keepdims=True)
    deviations = features - means[is_llm.astype(int)]
    deviations *= np.sqrt(weights, dtype=np.float32)[:, None]
    ridge = np.diag(np.repeat(_RIDGES, features.shape[1] // len(_RIDGES)))
    direction: Floats = np.linalg.solve(deviations.T @ deviations / len(deviations) + ridge, means[1] - means[0])
    return direction


def _grams(counts: Any, is_llm: Mask, weights: Floats) -> Floats:
    direction: Floats = LinearSVC(C=_GRAM_C, dual=True, tol=0.1, random_state=0).fit(counts, is_llm, weights).coef_[0]
    return direction


def _fitted(
    fit: Callable[[Any, Mask, Floats], Floats], features: Any, is_llm: Mask, weights: Floats, share: float
) -> tuple[Floats, float]:
    """The direction and bias that give people a mean of 0 and the family a mean of `share`."""
    if not share:
        return np.zeros(features.shape[1]), 0.0
    direction = fit(features, is_llm, weights)
    scores = features @ direction.astype(features.dtype)
    low, high = (float(np.average(scores[side], weights=weights[side])) for side in (~is_llm, is_llm))
    return share * direction / (high - low), -share * low / (high - low)

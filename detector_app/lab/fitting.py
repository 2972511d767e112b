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

_RIDGE = 0.03
_PART_SCALES = (1.0, 0.3, 0.3)  # Of the three parts of `pooled`. A smaller part is held back more by the ridge.
_WITHIN_ESSAY = 0.7  # A verdict averages passages, so their differences within an essay matter less.
_COMMON_GRAM = 0.002  # An n-gram in fewer passages than this tells of the topic, not the writer.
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
    centre, spread = examples.features[rows].mean(0), examples.features[rows].std(0)
    essays = (examples.essay_features - centre) / spread
    passages = (examples.features - centre) / spread
    damped = (_WITHIN_ESSAY * passages + (1 - _WITHIN_ESSAY) * examples.by_row(essays)).astype(np.float32)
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
        probe, probe_bias = _from_0_to_1(_probe(damped[used], is_llm, weights), damped[used], is_llm, weights)
        counts = examples.grams[used]
        grams, gram_bias = _from_0_to_1(_grams(counts, is_llm, weights), counts, is_llm, weights)
        columns.append(((1 - share) * probe, share * grams, (1 - share) * probe_bias + share * gram_bias))
    probes, gram_weights, biases = (np.array(part, np.float32).T for part in zip(*columns, strict=True))
    clusters = unit(KMeans(_CLUSTERS, n_init=1, random_state=0).fit(unit(essays[chosen])).cluster_centers_)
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
    scales = np.repeat(np.array(_PART_SCALES, np.float32), features.shape[1] // len(_PART_SCALES))
    scaled = features * scales
    means = np.array([np.average(scaled[side], 0, weights[side]) for side in (~is_llm, is_llm)], np.float32)
    deviations = (scaled - means[is_llm.astype(int)]) * np.sqrt(weights, dtype=np.float32)[:, None]
    covariance = deviations.T @ deviations / len(deviations) + _RIDGE * np.eye(len(scales))
    direction: Floats = np.linalg.solve(covariance, means[1] - means[0]) * scales
    return direction


def _grams(counts: Any, is_llm: Mask, weights: Floats) -> Floats:
    common = np.flatnonzero(counts.getnnz(axis=0) >= _COMMON_GRAM * counts.shape[0])
    machine = LinearSVC(C=_GRAM_C, dual=True, tol=0.1, random_state=0).fit(counts[:, common], is_llm, weights)
    direction = np.zeros(BUCKETS)
    direction[common] = machine.coef_[0]
    return direction


def _from_0_to_1(direction: Floats, features: Any, is_llm: Mask, weights: Floats) -> tuple[Floats, float]:
    """The direction and bias that give people a mean of 0 and the family a mean of 1."""
    scores = features @ direction.astype(features.dtype)
    low, high = (float(np.average(scores[side], weights=weights[side])) for side in (~is_llm, is_llm))
    return direction / (high - low), -low / (high - low)

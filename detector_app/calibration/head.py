"""Fits a style head for a language that has none, and scores each text while it is left out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from detector_app.calibration.probe import Mask, balanced, damped, fisher_direction, fitted
from detector_app.cancel import CancelToken
from detector_app.models.inference import Floats, Ids, unit
from detector_app.models.registry import XLMR
from detector_app.signals import style
from detector_app.signals.style import Style
from detector_app.signals.style_head import StyleHead, probe_head

FOLDS = 4

_ESSAYS_PER_CLUSTER = 12
_MOST_CLUSTERS = 24
_FEWEST_IN_A_CLUSTER = 3
_CLUSTERING_ROUNDS = 10
_NO_GRAMS = np.zeros(1, np.int64)


def folds_of(groups: Sequence[str], is_llm: Mask) -> Ids:
    """Texts of one group share a fold. Groups are dealt out by the labels they hold, so that every fold has both."""
    labels: dict[str, set[bool]] = {}
    for group, llm in zip(groups, is_llm.tolist(), strict=True):
        labels.setdefault(group, set()).add(llm)
    order = sorted(labels, key=lambda group: sorted(labels[group]))
    fold = {group: place % FOLDS for place, group in enumerate(order)}
    return np.array([fold[group] for group in groups])


def fit_head(
    language: str, encoder: str, features: Sequence[Floats], is_llm: Mask, folds: Ids, cancel: CancelToken
) -> tuple[StyleHead, list[Style]]:
    """`features` has each text's passages. The head is the mean of the folds' heads, whose scores set the thresholds.

    As with the shipped heads, 1 is the spread of the left-out people's passages.
    """
    counts = [len(passages) for passages in features]
    rows = np.concatenate(features)
    centre, spread = rows.mean(0), np.maximum(rows.std(0), 1e-3)
    essays = (np.array([passages.mean(0) for passages in features]) - centre) / spread
    training = damped((rows - centre) / spread, essays.repeat(counts, 0))

    def without(fold: int) -> tuple[Floats, float]:
        cancel.check()
        used = folds.repeat(counts) != fold
        labels = is_llm.repeat(counts)[used]
        return fitted(fisher_direction, training[used], labels, balanced(np.ones(len(labels)), labels))

    probes, biases = (np.array(part) for part in zip(*map(without, range(FOLDS)), strict=True))
    people = [
        (passages - centre) / spread @ probes[fold] + biases[fold]
        for passages, fold, llm in zip(features, folds, is_llm, strict=True)
        if not llm
    ]
    scale = np.concatenate(people).std()

    def head_of(probe: Floats, bias: float, known: Floats) -> StyleHead:
        return probe_head(language, encoder, centre, spread, probe / scale, bias / scale, _clusters(unit(known)))

    head = head_of(probes.mean(0), biases.mean(), essays)
    left_out = [head_of(probes[fold], biases[fold], essays[folds != fold]) for fold in range(FOLDS)]
    styles = (
        style.summarise(left_out[fold], XLMR.name, passages, [_NO_GRAMS] * len(passages))
        for fold, passages in zip(folds, features, strict=True)
    )
    return head, [replace(one, key=style.key(head)) for one in styles]


def _clusters(essays: Floats) -> Floats:
    """Spherical k-means. A centre is the mean of several essays, never one student's own."""
    count = int(np.clip(len(essays) // _ESSAYS_PER_CLUSTER, 1, _MOST_CLUSTERS))
    centres = essays[np.random.default_rng(0).choice(len(essays), count, replace=False)]
    for _ in range(_CLUSTERING_ROUNDS):
        nearest = (essays @ centres.T).argmax(1)
        kept = np.flatnonzero(np.bincount(nearest) >= min(_FEWEST_IN_A_CLUSTER, len(essays)))
        centres = unit(np.array([essays[nearest == cluster].mean(0) for cluster in kept]))
    return centres

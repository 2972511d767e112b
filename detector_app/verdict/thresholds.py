"""Thresholds that hold for unfamiliar writers."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from detector_app.verdict.profile import Band

# The share of people's essays allowed above a threshold: of all sources together, and of the worst source.
LIKELY_AI = (0.005, 0.02)
UNCLEAR = (0.05, 0.15)
_SMALLEST_SOURCE = 50


def conformal_threshold(scores: Sequence[float], rate: float) -> float:
    """A new score from the same writers exceeds it with probability `rate` at most, if there are 1/rate of them."""
    rank = math.ceil((len(scores) + 1) * (1 - rate))
    return sorted(scores)[min(rank, len(scores)) - 1]


def threshold(by_source: Mapping[str, Sequence[float]], rates: tuple[float, float]) -> float:
    pooled = conformal_threshold([score for scores in by_source.values() for score in scores], rates[0])
    sources = [scores for scores in by_source.values() if len(scores) >= _SMALLEST_SOURCE]
    return max([pooled, *(float(np.quantile(scores, 1 - rates[1])) for scores in sources)])


def band(min_length: int, by_source: Mapping[str, Sequence[float]]) -> Band:
    return Band(
        min_length=min_length,
        unclear=round(threshold(by_source, UNCLEAR), 3),
        likely_ai=round(threshold(by_source, LIKELY_AI), 3),
        human_scores=tuple(sorted(round(score, 3) for scores in by_source.values() for score in scores)),
    )

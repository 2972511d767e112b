"""Thresholds that hold for unfamiliar writers."""

import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from detector_app.verdict.profile import Band

# The share of people's essays allowed above a threshold: of all sources together, and of the worst source.
LIKELY_AI = (0.005, 0.02)
UNCLEAR = (0.05, 0.15)
_SMALLEST_SOURCE, _FEWEST_FOR_A_PERCENTILE = 25, 50

ESSAYS_NEEDED = round(1 / LIKELY_AI[0]) - 1
"""With fewer, a new essay by the same writers outscores them all more often than `LIKELY_AI` allows."""

_LOWEST = 0.05
"""0 is a typical person's score, which no threshold may flag."""


def band_edges(language: str) -> tuple[int, ...]:
    """Where each band of lengths begins. A shorter essay than the first is not assessed."""
    return (250, 500, 1000) if language == "ko" else (100, 200, 400)


def conformal_threshold(scores: Sequence[float], rate: float) -> float:
    """A new score from the same writers exceeds it with probability `rate` at most, if there are 1/rate of them."""
    rank = math.ceil((len(scores) + 1) * (1 - rate))
    return sorted(scores)[min(rank, len(scores)) - 1]


def threshold(by_source: Mapping[str, Sequence[float]], rates: tuple[float, float]) -> float:
    pooled = conformal_threshold([score for scores in by_source.values() for score in scores], rates[0])
    sources = [scores for scores in by_source.values() if len(scores) >= _FEWEST_FOR_A_PERCENTILE]
    return max([pooled, *(float(np.quantile(scores, 1 - rates[1])) for scores in sources)])


def _with_small_sources(by_source: Mapping[str, Sequence[float]], rates: tuple[float, float]) -> float:
    """A small source may be the only one of its kind, as polished admission essays are, so it has a say too."""
    small = [scores for scores in by_source.values() if _SMALLEST_SOURCE <= len(scores) < _FEWEST_FOR_A_PERCENTILE]
    return max([threshold(by_source, rates), *(conformal_threshold(scores, rates[1]) for scores in small)])


def band(min_length: int, by_source: Mapping[str, Sequence[float]]) -> Band:
    """From many groups of writers, for any other."""
    scores = [score for scores in by_source.values() for score in scores]
    return _band(min_length, scores, lambda rates: _with_small_sources(by_source, rates))


def own_band(min_length: int, scores: Sequence[float]) -> Band:
    """From one group of writers, for that same group."""
    return _band(min_length, scores, lambda rates: max(conformal_threshold(scores, rates[0]), _LOWEST))


def rounded_up(limit: float) -> float:
    """The essay that set a threshold must not be left above it."""
    return math.ceil(1000 * limit) / 1000


def _band(min_length: int, scores: Sequence[float], limit: Callable[[tuple[float, float]], float]) -> Band:
    return Band(
        min_length=min_length,
        unclear=rounded_up(limit(UNCLEAR)),
        likely_ai=rounded_up(limit(LIKELY_AI)),
        human_scores=tuple(sorted(round(score, 3) for score in scores)),
    )

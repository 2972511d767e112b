"""The linear probe of a style head, as both the shipped heads and a teacher's own are fitted."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from detector_app.models.inference import Floats

Mask = NDArray[np.bool_]

_RIDGES = (0.03, 0.33, 0.33)  # For the three parts of `pooled`.
_WITHIN_ESSAY = 0.7


def damped(passages: Floats, essays: Floats) -> Floats:
    """Each passage drawn towards its essay's mean: a verdict averages such differences away."""
    return _WITHIN_ESSAY * passages + (1 - _WITHIN_ESSAY) * essays


def balanced(weights: Floats, is_llm: Mask) -> Floats:
    """Scaled so that both labels weigh the same, to a mean of 1."""
    scaled = np.where(is_llm, weights * (weights[~is_llm].sum() / weights[is_llm].sum()), weights)
    return scaled / float(scaled.mean())


def fisher_direction(features: Floats, is_llm: Mask, weights: Floats, ridges: tuple[float, ...] = _RIDGES) -> Floats:
    """Fisher's linear discriminant, with a ridge for each equal part of the features."""
    sides = (np.array([~is_llm, is_llm]) * weights).astype(np.float32)
    means = sides @ features / sides.sum(1, keepdims=True)
    deviations = features - means[is_llm.astype(int)]
    deviations *= np.sqrt(weights, dtype=np.float32)[:, None]
    ridge = np.diag(np.repeat(ridges, features.shape[1] // len(ridges)))
    direction: Floats = np.linalg.solve(deviations.T @ deviations / len(deviations) + ridge, means[1] - means[0])
    return direction


def fitted(
    fit: Callable[[Any, Mask, Floats], Floats], features: Any, is_llm: Mask, weights: Floats, share: float = 1.0
) -> tuple[Floats, float]:
    """The direction and bias that give people a mean of 0 and models a mean of `share`."""
    if not share:
        return np.zeros(features.shape[1]), 0.0
    direction = fit(features, is_llm, weights)
    scores = features @ direction.astype(features.dtype)
    low, high = (float(np.average(scores[side], weights=weights[side])) for side in (~is_llm, is_llm))
    return share * direction / (high - low), -share * low / (high - low)

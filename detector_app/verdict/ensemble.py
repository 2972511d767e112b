"""Paper 1's ensembles of TOCSIN and SimLLM, and its two ways to a threshold (sections 4.2 and 4.3, Appendix D).

Everywhere here a higher score is more machine-like, and a score above its threshold reads as a model's.
"""

from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import BaseModel, Field

Scores = NDArray[np.float64]
Labels = NDArray[np.bool_]
Value = TypeVar("Value", float, Scores)

ALPHAS = tuple(percent / 100 for percent in range(10, 91, 5))
_KDE_STEPS = 512
_NO_SPREAD = 1e-9


class Scale(BaseModel, frozen=True):
    """How one raw score becomes a z-score. `direction` is measured: -1 where models score lower than people."""

    mean: float
    spread: float = Field(gt=0)
    direction: int = Field(ge=-1, le=1)

    @classmethod
    def fit(cls, scores: Scores, is_llm: Labels) -> Self:
        direction = 1 if roc_auc(scores, is_llm) >= 0.5 else -1
        return cls(mean=float(scores.mean()), spread=max(float(scores.std()), _NO_SPREAD), direction=direction)

    def z_score(self, score: Value) -> Value:
        return self.direction * (score - self.mean) / self.spread


class Thresholds(BaseModel, frozen=True):
    sweep: float
    kde: float

    @classmethod
    def fit(cls, scores: Scores, is_llm: Labels) -> Self:
        return cls(sweep=sweep_threshold(scores, is_llm), kde=kde_threshold(scores, is_llm))


@dataclass(frozen=True)
class EnsembleReading:
    """One text or passage: its two z-scores, the two ensembles' scores, and Appendix D's delta."""

    tocsin: float
    simllm: float
    weighted: float
    sigmoid: float
    disagreement: float


class Ensemble(BaseModel, frozen=True):
    """`alpha` is TOCSIN's share of the weighted sum. The thresholds balance errors; they do not bound false alarms."""

    tocsin: Scale
    simllm: Scale
    alpha: float = Field(ge=0, le=1)
    weighted: Thresholds
    sigmoid: Thresholds

    def read(self, tocsin: float, simllm: float) -> EnsembleReading:
        """From the two raw scores, measured as those that it was fitted on."""
        x, y = self.tocsin.z_score(tocsin), self.simllm.z_score(simllm)
        return EnsembleReading(x, y, weighted_sum(x, y, self.alpha), float(sigmoid_ensemble(x, y)), disagreement(x, y))


def weighted_sum(tocsin: Value, simllm: Value, alpha: float) -> Value:
    """Equation 1, of z-scores."""
    return alpha * tocsin + (1 - alpha) * simllm


def sigmoid_ensemble(tocsin: Value, simllm: Value) -> Value:
    """Equation 2, of z-scores. The sigmoid is written with tanh, which cannot overflow."""
    score: Value = (1 + np.tanh((tocsin + simllm) / 2 / 2)) / 2
    return score


def disagreement(tocsin: Value, simllm: Value) -> Value:
    """Appendix D's delta, of z-scores."""
    return abs(tocsin - simllm)


def f1_score(flagged: Labels, is_llm: Labels) -> float:
    return float(2 * (flagged & is_llm).sum() / max(flagged.sum() + is_llm.sum(), 1))


def roc_auc(scores: Scores, is_llm: Labels) -> float:
    """The chance that a model's text scores above a person's. A tie counts half."""
    people, models = np.sort(scores[~is_llm]), scores[is_llm]
    below = np.searchsorted(people, models, "left") + np.searchsorted(people, models, "right")
    return float(below.mean() / 2 / len(people))


def sweep_threshold(scores: Scores, is_llm: Labels) -> float:
    """The cut with the best F1, midway between two scores. Of equally good cuts, the one that flags fewest."""
    values = np.unique(scores)
    cuts = [np.nextafter(values[0], -np.inf), *(values[:-1] + values[1:]) / 2]
    return float(max(cuts, key=lambda cut: (f1_score(scores > cut, is_llm), cut)))


def kde_threshold(scores: Scores, is_llm: Labels) -> float:
    """The first intersection of the two classes' densities, from the people's median towards the models'.

    Densities also cross by chance in their tails, where a threshold would flag everyone. With no crossing
    between the medians, it is where the densities come closest.
    """
    people, models = scores[~is_llm], scores[is_llm]
    grid = np.linspace(np.median(people), np.median(models), _KDE_STEPS)
    lead = _log_density(people, grid) - _log_density(models, grid)
    crossings = np.flatnonzero((lead[:-1] > 0) & (lead[1:] <= 0))
    return float(grid[crossings[0] if len(crossings) else np.abs(lead).argmin()])


def fit_ensemble(tocsin: ArrayLike, simllm: ArrayLike, is_llm: ArrayLike) -> Ensemble:
    """From the raw scores of a tuning set, which must have texts of both labels.

    Alpha is the one with the best F1 under the sweep; the AUC settles ties.
    """
    labels = np.asarray(is_llm, bool)
    if labels.all() or not labels.any():
        raise ValueError("An ensemble needs texts by people and by models")
    raw_x, raw_y = np.asarray(tocsin, np.float64), np.asarray(simllm, np.float64)
    across, up = Scale.fit(raw_x, labels), Scale.fit(raw_y, labels)
    x, y = across.z_score(raw_x), up.z_score(raw_y)

    def merit(alpha: float) -> tuple[float, float]:
        scores = weighted_sum(x, y, alpha)
        return f1_score(scores > sweep_threshold(scores, labels), labels), roc_auc(scores, labels)

    alpha = max(ALPHAS, key=merit)
    return Ensemble(
        tocsin=across,
        simllm=up,
        alpha=alpha,
        weighted=Thresholds.fit(weighted_sum(x, y, alpha), labels),
        sigmoid=Thresholds.fit(sigmoid_ensemble(x, y), labels),
    )


def _log_density(sample: Scores, at: Scores) -> Scores:
    """A Gaussian kernel estimate with Scott's bandwidth, up to a constant. In logs, so far classes still cross."""
    width = max(float(sample.std()) * len(sample) ** -0.2, _NO_SPREAD)
    kernels = -0.5 * ((at[:, None] - sample) / width) ** 2
    density: Scores = np.logaddexp.reduce(kernels, axis=1) - np.log(len(sample) * width)
    return density

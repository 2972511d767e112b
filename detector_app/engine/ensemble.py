"""Paper 1's ensemble for one result. It is evidence to look at, and has no part in the verdict."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np

from detector_app.engine.result import Result
from detector_app.signals.base import Measurement, Signal
from detector_app.signals.regeneration import Regeneration
from detector_app.verdict.ensemble import Ensemble, EnsembleReading, Scale, disagreement, fit_ensemble
from detector_app.verdict.profile import CloudPoint

_MOST_MARKED = 3
_ONE_IN = 3


@dataclass(frozen=True)
class EssayReading:
    """`false_alarms` is the share of the calibration's people whom the weighted ensemble reads as a model."""

    scorer: str
    ensemble: Ensemble
    reading: EnsembleReading
    false_alarms: float

    @property
    def reads_as_model(self) -> bool:
        return self.reading.weighted > self.ensemble.weighted.sweep


@dataclass(frozen=True)
class Disagreement:
    """A passage by its number, its two z-scores, and Appendix D's delta."""

    passage: int
    tocsin: float
    simllm: float
    delta: float


def essay_reading(result: Result) -> EssayReading | None:
    """By the calibrated scorer. None without a rewrite, or without labelled texts to fit the ensemble on."""
    across, up = result.judged(Signal.COHESIVENESS), result.judged(Signal.REGENERATION)
    if not (isinstance(across, Measurement) and isinstance(up, Regeneration)):
        return None
    cloud = _cloud(result, across, up)
    if not cloud:
        return None
    ensemble = _fitted(cloud)
    people = [ensemble.read(point.x, point.y).weighted for point in cloud if not point.llm]
    false_alarms = fmean(score > ensemble.weighted.sweep for score in people)
    return EssayReading(across.model, ensemble, ensemble.read(across.value, up.mean.first), false_alarms)


def disagreements(result: Result) -> list[Disagreement]:
    """The passages with the largest delta, largest first. It needs every word's drop.

    Where the scorer has no calibration, each signal is standardised over the essay's own passages.
    """
    across, up = result.shown(Signal.COHESIVENESS), result.shown(Signal.REGENERATION)
    if not (across and isinstance(up, Regeneration) and result.drops):
        return []
    places = {
        number: (x, scores.first)
        for number, (x, scores) in enumerate(zip(result.drops.around(across.value), up.by_passage, strict=True))
        if scores
    }
    if cloud := _cloud(result, across, up):
        scales = _fitted(cloud).tocsin, _fitted(cloud).simllm
    elif len(places) >= _ONE_IN:
        scales = _own_scale([x for x, _ in places.values()]), _own_scale([y for _, y in places.values()])
    else:
        return []
    scored = ((number, scales[0].z_score(x), scales[1].z_score(y)) for number, (x, y) in places.items())
    found = [Disagreement(number, x, y, disagreement(x, y)) for number, x, y in scored]
    return sorted(found, key=lambda one: -one.delta)[: min(_MOST_MARKED, max(1, len(found) // _ONE_IN))]


def _cloud(result: Result, across: Measurement, up: Measurement) -> tuple[CloudPoint, ...]:
    cloud = result.profile.cloud(across.key, up.key) if result.profile else ()
    return cloud if len({point.llm for point in cloud}) == 2 else ()


@lru_cache(4)
def _fitted(cloud: tuple[CloudPoint, ...]) -> Ensemble:
    return fit_ensemble([p.x for p in cloud], [p.y for p in cloud], [p.llm for p in cloud])


def _own_scale(scores: list[float]) -> Scale:
    return Scale(mean=fmean(scores), spread=float(np.std(scores)) or 1.0, direction=1)

"""The points of paper 1's scatter for one result."""

from dataclasses import dataclass

from detector_app.engine.result import Result
from detector_app.signals.base import Signal
from detector_app.signals.regeneration import Regeneration
from detector_app.signals.style import Style
from detector_app.verdict.profile import CloudPoint

Point = tuple[float, float]


@dataclass(frozen=True)
class Scatter:
    """Cohesiveness across; up, the similarity to the rewrite, or style where there is no rewrite."""

    y_signal: Signal
    scorer: str
    cloud: tuple[CloudPoint, ...]
    """Empty where the scorer has no calibration."""
    essay: Point
    passages: dict[int, Point]
    """By passage number. Empty until the drops are known."""
    continuation: Point | None = None
    regeneration: Point | None = None


def scatter_of(result: Result) -> Scatter | None:
    across = result.shown(Signal.COHESIVENESS)
    up = result.shown(Signal.REGENERATION) or result.shown(Signal.STYLE)
    if across is None or not isinstance(up, Regeneration | Style):
        return None
    x, xs = across.value, result.drops.around(across.value) if result.drops else []
    cloud = result.profile.cloud(across.key, up.key) if result.profile else ()
    if isinstance(up, Style):
        passages = dict(enumerate(zip(xs, up.by_passage, strict=False)))
        return Scatter(up.signal, across.model, cloud, (x, up.value), passages)
    passages = {i: (px, scores.first) for i, (px, scores) in enumerate(zip(xs, up.by_passage, strict=False)) if scores}
    continuation, regeneration = (
        None if value is None else (value, up.mean.second)
        for value in (result.continuation_cohesiveness, result.regeneration_cohesiveness)
    )
    return Scatter(up.signal, across.model, cloud, (x, up.mean.first), passages, continuation, regeneration)

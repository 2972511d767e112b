"""Adds every word's drop to a stored result."""

from collections.abc import Callable
from dataclasses import replace

from detector_app.cancel import CancelToken
from detector_app.engine.result import Progress, Result, Stage
from detector_app.engine.setup import scorer_with_key
from detector_app.errors import AppError
from detector_app.models.installed import ModelFolder
from detector_app.signals import cohesiveness
from detector_app.signals.base import Signal


def with_drops(
    result: Result,
    models: ModelFolder,
    cancel: CancelToken,
    report: Callable[[Progress], None] = lambda progress: None,
) -> Result:
    """Only by the scorer that the result shows: another one's drops would be on another scale."""
    shown = result.shown(Signal.COHESIVENESS)
    if shown is None:
        return result
    scorer = scorer_with_key(models, result.essay.language, shown.key)
    if scorer is None:
        raise AppError("scorer_changed", shown.model)
    drops = cohesiveness.every_drop(result.essay, scorer, cancel, lambda *count: report(Progress(Stage.DROPS, *count)))
    return replace(result, drops=drops)

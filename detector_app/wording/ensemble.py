"""Paper 1's ensemble in plain words."""

from detector_app.engine.ensemble import Disagreement, essay_reading
from detector_app.engine.result import Result
from detector_app.signals.base import Missing, Signal
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import absence_words


def ensemble_words(say: Wording, result: Result) -> str:
    """Its reading, or why it has none."""
    rewritten = result.judged(Signal.REGENERATION)
    if isinstance(rewritten, Missing):
        return say("ensemble.no_rewrite", why=absence_words(say, result, Signal.REGENERATION))
    if result.why_not_counted(rewritten) == "weak_endpoint":
        return say("ensemble.weak_endpoint")
    found = essay_reading(result)
    if found is None:
        return say("ensemble.not_calibrated", scorer=rewritten.model)
    ensemble, reading = found.ensemble, found.reading
    figures = say(
        "ensemble.figures",
        weighted=f"{reading.weighted:+.2f}",
        cut=f"{ensemble.weighted.sweep:+.2f}",
        alpha=f"{ensemble.alpha:.2f}",
        sigmoid=f"{reading.sigmoid:.2f}",
        sigmoid_cut=f"{ensemble.sigmoid.sweep:.2f}",
        scorer=found.scorer,
    )
    side = say("ensemble.above" if found.reads_as_model else "ensemble.below", count=round(100 * found.false_alarms))
    return f"{side} {figures}"


def disagreement_words(say: Wording, found: Disagreement) -> str:
    return say(
        "ensemble.passage", tocsin=f"{found.tocsin:+.1f}", simllm=f"{found.simllm:+.1f}", delta=f"{found.delta:.1f}"
    )

"""TOCSIN, SimLLM and their four ensembles."""

from dataclasses import replace
from typing import Literal

from detector_app.lab.evaluation.cases import Note, Scored, arrays, held_out, tuning
from detector_app.lab.evaluation.measures import Column, Measures
from detector_app.lab.evaluation.thresholded import directed
from detector_app.verdict.ensemble import f1_score, fit_ensemble, kde_threshold


def tocsin(measures: Measures) -> Scored:
    return _single(measures, measures.cohesiveness().map(lambda measurement: measurement.value))


def simllm(measures: Measures) -> Scored:
    return _single(measures, measures.similarity())


def ensemble(kind: Literal["weighted", "sigmoid"], strategy: Literal["sweep", "kde"], measures: Measures) -> Scored:
    up, across = measures.similarity(), measures.cohesiveness()
    tuned = tuning(up.values)
    fitted = fit_ensemble([across.values[case].value for case in tuned], *arrays(up.values, tuned))
    readings = {case: fitted.read(across.values[case].value, value) for case, value in up.values.items()}
    return Scored(
        {case: getattr(reading, kind) for case, reading in readings.items()},
        getattr(getattr(fitted, kind), strategy),
        across.seconds + up.seconds,
        (Note("alpha", {"alpha": f"{fitted.alpha:.2f}"}),) if kind == "weighted" else (),
    )


def _single(measures: Measures, column: Column[float]) -> Scored:
    """The table has the sweep's threshold, and a note the paper's other row."""
    scored = directed(column, Note("scorer", {"model": measures.scorer.spec.name}))
    scores, is_llm = arrays(scored.scores, held_out(scored.scores))
    flagged = scores > kde_threshold(*arrays(scored.scores, tuning(scored.scores)))
    under_kde = {"f1": f"{f1_score(flagged, is_llm):.3f}", "accuracy": f"{(flagged == is_llm).mean():.3f}"}
    return replace(scored, notes=(*scored.notes, Note("under_kde", under_kde)))

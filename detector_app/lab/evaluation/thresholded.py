"""Makes a method of a measurement, by the tuning texts alone."""

from detector_app.lab.evaluation.cases import Note, Scored, arrays, require_both_labels, tuning
from detector_app.lab.evaluation.measures import Column
from detector_app.verdict.ensemble import Scale, sweep_threshold


def swept(column: Column[float], *notes: Note) -> Scored:
    """For values that are higher for a model's text."""
    require_both_labels(column.values)
    return Scored(column.values, sweep_threshold(*arrays(column.values, tuning(column.values))), column.seconds, notes)


def directed(column: Column[float], *notes: Note) -> Scored:
    """For values that their authors expect to be higher for a model's text. Which way they point is measured."""
    require_both_labels(column.values)
    scale = Scale.fit(*arrays(column.values, tuning(column.values)))
    return swept(column.map(scale.z_score), *notes, *([Note("reversed")] if scale.direction < 0 else []))

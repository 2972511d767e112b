"""What the methods are given, and what they give back."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from detector_app.errors import AppError
from detector_app.lab.corpus import Record
from detector_app.text.essay import Essay
from detector_app.verdict.ensemble import Labels, Scores

_FEWEST_TO_TUNE_ON = 2


@dataclass(frozen=True, eq=False)
class Case:
    """One text of the sample. Texts with one `anchor` are on one side of the split."""

    record: Record
    anchor: str
    held_out: bool
    essay: Essay
    rewrites: tuple[tuple[str, str], ...] = ()
    """The text, or passages of it, each with its regeneration."""
    reference: Essay | None = None
    """A model's text on the same prompt."""

    @property
    def is_llm(self) -> bool:
        return self.record.label == "llm"

    @property
    def prose(self) -> str:
        """Normalised, so that no method can read the label off the formatting."""
        return " ".join(passage.text for passage in self.essay.passages)


@dataclass(frozen=True)
class Note:
    """Something that the reader of the figures must know, as a code and the values for its sentence."""

    code: str
    values: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class Scored:
    """A method's scores, higher for a model's text. One that trains gives none for the texts it trained on."""

    scores: Mapping[Case, float]
    threshold: float
    seconds: float
    """Of processor time for a text."""
    notes: tuple[Note, ...] = ()
    trained_on: Collection[Case] = ()


def tuning(cases: Iterable[Case]) -> list[Case]:
    return [case for case in cases if not case.held_out]


def held_out(cases: Iterable[Case]) -> list[Case]:
    return [case for case in cases if case.held_out]


def arrays(scores: Mapping[Case, float], cases: Collection[Case]) -> tuple[Scores, Labels]:
    return np.array([scores[case] for case in cases], np.float64), np.array([case.is_llm for case in cases], bool)


def require_both_labels(cases: Collection[Case]) -> None:
    for side, fewest in ((tuning(cases), _FEWEST_TO_TUNE_ON), (held_out(cases), 1)):
        if any(sum(case.is_llm == is_llm for case in side) < fewest for is_llm in (False, True)):
            raise AppError("too_few_cases")

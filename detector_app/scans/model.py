"""What a scan is made of."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from detector_app.documents.sheets import Columns
from detector_app.engine.result import Result
from detector_app.engine.scatter import Point
from detector_app.errors import AppError
from detector_app.verdict.decide import ErrorRate, Outcome, Reason


@dataclass(frozen=True)
class Plan:
    """What the teacher asked for. The endpoint is not in it: that is chosen anew for every run."""

    paths: tuple[Path, ...]
    assignment: str = ""
    columns: Mapping[Path, Columns] = field(default_factory=dict)
    keep_shared: bool = False
    """Puts the shared text back, so that it is judged like the rest."""


@dataclass(frozen=True)
class Scan:
    key: int
    plan: Plan
    shared: tuple[str, ...]
    """The sentences that most files share, also when they have been put back."""
    created: datetime
    total: int
    due: int
    """How many of the rows are still to be checked."""
    damaged: bool = False
    """What was asked for can no longer be read. The rows still open, but it cannot be run again."""


@dataclass(frozen=True)
class Student:
    """A part that is not known is empty. `10315` is number `15` in group `1-3`."""

    name: str = ""
    number: str = ""
    group: str = ""


@dataclass(frozen=True)
class Source:
    """Where an essay came from. `id` and `place` are the `Submission`'s, and `cell` is its `student`."""

    id: str | int
    place: tuple[str, ...]
    cell: str
    student: Student


UNKNOWN_SOURCE = Source("?", (), "", Student())
"""Stands for one that was damaged in the store."""


@dataclass(frozen=True)
class Finding:
    """What a table shows of a result."""

    language: str
    outcome: Outcome
    reason: Reason | None
    score: float | None
    error_rate: ErrorRate | None
    flagged_share: float | None
    """Of the judged prose, from 0 to 1."""
    point: Point | None
    """Cohesiveness and style. Points of different languages are on different scales."""
    chance: float | None
    """The share of people's essays, in this language and of this length, that score as `likely_ai`."""
    endpoint_error: str | None


@dataclass(frozen=True)
class Row:
    """Has a `finding` or an `error`, or neither while it waits for its first check."""

    key: int
    source: Source
    finding: Finding | None
    error: AppError | None
    due: bool
    """Still to be checked. Until then, a finding is the previous run's."""
    vanished: bool
    """The last reading could not find or open its file, so it has the text of an earlier one."""
    note: str
    reviewed: bool


@dataclass(frozen=True)
class Versions:
    """`models` has the fingerprint of each model that measured something, by name. `profile` is one too."""

    app: str
    models: Mapping[str, str]
    profile: str | None


@dataclass(frozen=True)
class Evidence:
    """A result as it was judged, without every word's drop."""

    result: Result
    versions: Versions
    checked: datetime


@dataclass(frozen=True)
class Pair:
    """Two rows, by key."""

    first: int
    second: int
    similarity: float
    """The cosine of their MPNet embeddings. For a copy, the share of the shorter one's wording."""
    copy: bool
    """They share much of their very wording."""

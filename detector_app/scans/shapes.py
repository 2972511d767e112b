"""Format 1's JSON for plans and rows. Stored scans must go on opening: add fields only with defaults."""

import hashlib
import json
from pathlib import Path
from typing import Self

from pydantic import BaseModel

from detector_app.documents.sheets import Columns
from detector_app.errors import AppError
from detector_app.scans.model import Finding, Pair, Plan, Source, Student
from detector_app.verdict.decide import ErrorRate, Outcome, Reason

UNPARSABLE = (ValueError, TypeError)
"""What damaged data raises. The message quotes the data, so it is never passed on."""


def encode(text: str) -> bytes:
    """File names and JSON Lines can hold lone surrogates, which SQLite's text cannot."""
    return text.encode(errors="surrogatepass")


def decode(data: bytes) -> str:
    return str(data, errors="surrogatepass")


def digest_of(*values: object) -> str:
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:32]


class Shape(BaseModel):
    def packed(self) -> bytes:
        return encode(json.dumps(self.model_dump(), ensure_ascii=False, separators=(",", ":")))

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        return cls.model_validate(json.loads(decode(data)))


class PlanShape(Shape):
    paths: list[str]
    assignment: str
    columns: list[tuple[str, int | None, int]]
    """The sheet, its name column and its essay column."""
    keep_shared: bool

    @classmethod
    def of(cls, plan: Plan) -> Self:
        return cls(
            paths=[str(path) for path in plan.paths],
            assignment=plan.assignment,
            columns=[(str(path), chosen.name, chosen.essay) for path, chosen in plan.columns.items()],
            keep_shared=plan.keep_shared,
        )

    def restored(self) -> Plan:
        columns = {Path(path): Columns(name, essay) for path, name, essay in self.columns}
        return Plan(tuple(map(Path, self.paths)), self.assignment, columns, self.keep_shared)


class SharedShape(Shape):
    sentences: tuple[str, ...]


class SourceShape(Shape):
    id: bool | int | str
    place: tuple[str, ...]
    cell: str
    name: str
    number: str
    group: str

    @classmethod
    def of(cls, source: Source) -> Self:
        who = source.student
        return cls(
            id=source.id, place=source.place, cell=source.cell, name=who.name, number=who.number, group=who.group
        )

    def restored(self) -> Source:
        return Source(self.id, self.place, self.cell, Student(self.name, self.number, self.group))


class ErrorShape(Shape):
    code: str
    detail: str

    @classmethod
    def of(cls, error: AppError) -> Self:
        return cls(code=error.code, detail=error.detail)

    def restored(self) -> AppError:
        return AppError(self.code, self.detail)


class FindingShape(Shape):
    language: str
    verdict: Outcome
    reason: Reason | None
    score: float | None
    people_as_high: tuple[int, int] | None
    """How many, and out of how many."""
    flagged_share: float | None
    point: tuple[float, float] | None
    chance: float | None
    endpoint_error: str | None

    @classmethod
    def of(cls, finding: Finding) -> Self:
        rate = finding.error_rate
        return cls(
            language=finding.language,
            verdict=finding.outcome,
            reason=finding.reason,
            score=finding.score,
            people_as_high=(rate.as_high, rate.people) if rate else None,
            flagged_share=finding.flagged_share,
            point=finding.point,
            chance=finding.chance,
            endpoint_error=finding.endpoint_error,
        )

    def restored(self) -> Finding:
        rate = ErrorRate(*self.people_as_high) if self.people_as_high else None
        judged = (self.language, self.verdict, self.reason, self.score, rate)
        return Finding(*judged, self.flagged_share, self.point, self.chance, self.endpoint_error)


class PairsShape(Shape):
    pairs: list[tuple[int, int, float, bool]]

    @classmethod
    def of(cls, pairs: tuple[Pair, ...]) -> Self:
        return cls(pairs=[(pair.first, pair.second, pair.similarity, pair.copy) for pair in pairs])

    def restored(self) -> tuple[Pair, ...]:
        return tuple(Pair(*pair) for pair in self.pairs)

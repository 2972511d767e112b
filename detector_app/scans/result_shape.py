"""Format 1's JSON for a result. Stored scans must go on opening: add fields only with defaults."""

from datetime import datetime
from typing import Self

import numpy as np
from pydantic import BaseModel

from detector_app.engine.result import EndpointReport, Result
from detector_app.llm.endpoint import EndpointError
from detector_app.llm.generate import Generations, Rewrite
from detector_app.scans.model import Evidence, Finding, Versions
from detector_app.scans.shapes import Shape
from detector_app.signals.base import Measurement, Missing, Reading, Signal
from detector_app.signals.reference import Reference, SentencePair
from detector_app.signals.regeneration import Regeneration, Similarities
from detector_app.signals.style import Style
from detector_app.text.essay import Essay, Passage
from detector_app.text.normalise import Disguises, Normalised
from detector_app.text.spans import Span
from detector_app.verdict.decide import Verdict
from detector_app.verdict.profile import Profile

Range = tuple[int, int]


def _range(span: Span) -> Range:
    return span.start, span.end


class _Prose(BaseModel):
    """The text as it was judged. A later release may prepare the same original differently."""

    language: str
    text: str
    runs: list[tuple[int, int, int]]
    """A number of characters, and the first one's range in the original. Each next one's is one further."""
    passages: list[tuple[Range, Range]]
    """In `text`, and in the original."""
    left_out: list[Range]
    hidden: int
    look_alike: int

    @classmethod
    def of(cls, essay: Essay) -> Self:
        starts, ends = essay.normalised.starts, essay.normalised.ends
        firsts = np.flatnonzero((np.diff(starts, prepend=-2) != 1) | (np.diff(ends, prepend=-2) != 1))
        return cls(
            language=essay.language,
            text=essay.normalised.text,
            runs=np.column_stack([np.diff(firsts, append=len(starts)), starts[firsts], ends[firsts]]).tolist(),
            passages=[((p.offset, p.offset + len(p.text)), _range(p.span)) for p in essay.passages],
            left_out=[_range(span) for span in essay.left_out],
            hidden=essay.disguises.hidden,
            look_alike=essay.disguises.look_alike,
        )

    def restored(self, original: str) -> Essay:
        counts, starts, ends = np.array(self.runs, np.int32).reshape(-1, 3).T
        if counts.sum() != len(self.text) or ends.max(initial=0) > len(original):
            raise ValueError("The runs do not fit the text")
        steps = np.arange(len(self.text)) - (counts.cumsum() - counts).repeat(counts)
        return Essay(
            original,
            Normalised(self.text, *((edges.repeat(counts) + steps).astype(np.int32) for edges in (starts, ends))),
            self.language,
            tuple(Passage(self.text[start:end], start, Span(*place)) for (start, end), place in self.passages),
            tuple(Span(*place) for place in self.left_out),
            Disguises(self.hidden, self.look_alike),
        )


class _Absent(BaseModel):
    signal: Signal
    missing: str


class _Measured(BaseModel):
    """At most one kind of evidence is there."""

    signal: Signal
    value: float
    model: str
    key: str
    style: tuple[tuple[float, ...], float] | None = None
    """Each passage's score, and the novelty."""
    similarities: tuple[list[tuple[float, float] | None], tuple[float, float]] | None = None
    """To the first rewrite and from it to the second: each passage's, and their means."""
    closest: list[tuple[Range, Range, float]] | None = None
    """In the essay, in the reference answer, and their cosine."""

    @classmethod
    def of(cls, reading: Measurement) -> Self:
        shape = cls(signal=reading.signal, value=reading.value, model=reading.model, key=reading.key)
        match reading:
            case Style():
                shape.style = reading.by_passage, reading.novelty
            case Regeneration():
                each = [(scores.first, scores.second) if scores else None for scores in reading.by_passage]
                shape.similarities = each, (reading.mean.first, reading.mean.second)
            case Reference():
                shape.closest = [(_range(p.essay), _range(p.answer), p.similarity) for p in reading.closest]
        return shape

    def restored(self) -> Measurement:
        common = self.signal, self.value, self.model, self.key
        if self.style:
            return Style(*common, *self.style)
        if self.similarities:
            each, mean = self.similarities
            return Regeneration(*common, tuple(Similarities(*s) if s else None for s in each), Similarities(*mean))
        if self.closest is not None:
            return Reference(*common, tuple(SentencePair(Span(*a), Span(*b), cos) for a, b, cos in self.closest))
        return Measurement(*common)


class _Replies(BaseModel):
    rewrites: list[tuple[str, str, str] | None]
    """For each passage: as sent, rewritten, and rewritten again."""
    continuation: str | None
    assignment: str | None
    inferred: bool
    reference: str | None

    @classmethod
    def of(cls, made: Generations) -> Self:
        return cls(
            rewrites=[(one.source, one.first, one.second) if one else None for one in made.rewrites],
            continuation=made.continuation,
            assignment=made.assignment,
            inferred=made.assignment_inferred,
            reference=made.reference,
        )

    def restored(self, error: str | None) -> Generations:
        rewrites = tuple(Rewrite(*texts) if texts else None for texts in self.rewrites)
        failure = EndpointError(error) if error else None
        return Generations(rewrites, self.continuation, self.assignment, self.inferred, self.reference, failure)


class ResultShape(Shape):
    """What a result has beyond its text, its profile and its `Finding`. So the verdict is stored only once."""

    checked: str
    app: str
    models: dict[str, str]
    profile: str | None
    prose: _Prose
    threshold: float | None
    contributions: dict[str, float]
    flagged: tuple[bool, ...]
    signals: list[_Measured | _Absent]
    endpoint_model: str | None
    passed_echo_check: bool
    replies: _Replies | None
    continuation_cohesiveness: float | None
    regeneration_cohesiveness: float | None

    @classmethod
    def of(cls, evidence: Evidence) -> Self:
        result, endpoint = evidence.result, evidence.result.endpoint
        return cls(
            checked=evidence.checked.isoformat(),
            app=evidence.versions.app,
            models=dict(evidence.versions.models),
            profile=evidence.versions.profile,
            prose=_Prose.of(result.essay),
            threshold=result.verdict.threshold,
            contributions=dict(result.verdict.contributions),
            flagged=result.verdict.flagged,
            signals=[
                _Absent(signal=r.signal, missing=r.reason) if isinstance(r, Missing) else _Measured.of(r)
                for r in result.readings
            ],
            endpoint_model=endpoint.model if endpoint else None,
            passed_echo_check=bool(endpoint and endpoint.passed_echo_check),
            replies=_Replies.of(endpoint.generations) if endpoint and endpoint.generations else None,
            continuation_cohesiveness=result.continuation_cohesiveness,
            regeneration_cohesiveness=result.regeneration_cohesiveness,
        )

    def restored(self, original: str, finding: Finding, profile: Profile | None) -> Evidence:
        if len(self.flagged) not in (0, len(self.prose.passages)):
            raise ValueError("The flags do not fit the passages")
        judged = finding.outcome, finding.reason, finding.score
        readings: list[Reading] = [
            Missing(one.signal, one.missing) if isinstance(one, _Absent) else one.restored() for one in self.signals
        ]
        endpoint = None
        if self.endpoint_model is not None:
            made = self.replies.restored(finding.endpoint_error) if self.replies else None
            endpoint = EndpointReport(self.endpoint_model, made, self.passed_echo_check, finding.endpoint_error)
        result = Result(
            self.prose.restored(original),
            Verdict(*judged, self.threshold, finding.error_rate, self.contributions, self.flagged),
            profile,
            tuple(readings),
            endpoint=endpoint,
            continuation_cohesiveness=self.continuation_cohesiveness,
            regeneration_cohesiveness=self.regeneration_cohesiveness,
        )
        return Evidence(result, Versions(self.app, self.models, self.profile), datetime.fromisoformat(self.checked))

"""From measurements to a verdict."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from detector_app.signals.base import Measurement
from detector_app.signals.style import Style
from detector_app.text.essay import Essay
from detector_app.verdict.passages import flag_passages
from detector_app.verdict.profile import Band, Profile, Term

_LONGEST_TITLES = 200
_FEWEST_TO_TELL_THE_LANGUAGE = 100


class Outcome(StrEnum):
    LIKELY_AI = "likely_ai"
    UNCLEAR = "unclear"
    NO_SIGNS = "no_signs"
    NOT_ASSESSED = "not_assessed"


class Reason(StrEnum):
    """Why an essay was not assessed, or why it is `unclear` whatever its score."""

    TOO_SHORT = "too_short"
    NOT_PROSE = "not_prose"
    LANGUAGE_NOT_CALIBRATED = "language_not_calibrated"
    MODEL_NOT_CALIBRATED = "model_not_calibrated"
    UNFAMILIAR_WRITING = "unfamiliar_writing"
    ENDPOINT_DISAGREES = "endpoint_disagrees"


@dataclass(frozen=True)
class ErrorRate:
    """Of `people` left-out essays by people, in this language and of this length, `as_high` scored as high."""

    as_high: int
    people: int

    @property
    def per_hundred(self) -> float:
        """Counts the essay itself, as a conformal p-value does, so that it is never zero."""
        return 100 * (self.as_high + 1) / (self.people + 1)


@dataclass(frozen=True)
class Verdict:
    outcome: Outcome
    reason: Reason | None = None
    score: float | None = None
    threshold: float | None = None
    """The score above which an essay of this length is `likely_ai`."""
    error_rate: ErrorRate | None = None
    contributions: Mapping[str, float] = field(default_factory=dict)
    """By key, for the signals that counted. They add up to the score; 0 is a typical person's essay."""
    flagged: tuple[bool, ...] = ()
    """For each passage."""


def why_not_assessed(essay: Essay, profile: Profile | None) -> Reason | None:
    """What can be told before any model runs."""
    if profile is None and len(essay.normalised.text) >= _FEWEST_TO_TELL_THE_LANGUAGE and essay.passages:
        return Reason.LANGUAGE_NOT_CALIBRATED
    if profile is None or essay.length < profile.min_length:
        unjudged = sum(span.end - span.start for span in essay.left_out)
        return Reason.NOT_PROSE if unjudged > max(len(essay.original) / 2, _LONGEST_TITLES) else Reason.TOO_SHORT
    return None


def contributions(terms: Mapping[str, Term], values: Mapping[str, float]) -> dict[str, float]:
    return {key: term.weight * (values[key] - term.centre) for key, term in terms.items()}


def score(terms: Mapping[str, Term], values: Mapping[str, float]) -> float:
    return sum(contributions(terms, values).values())


def outcome_of(score: float, band: Band) -> Outcome:
    if score > band.likely_ai:
        return Outcome.LIKELY_AI
    return Outcome.UNCLEAR if score > band.unclear else Outcome.NO_SIGNS


def decide(
    profile: Profile, length: int, local: Sequence[Measurement], remote: Sequence[Measurement] = (), endpoint: str = ""
) -> Verdict:
    """`remote` is from an `endpoint` that passed the echo check.

    It can move the outcome only to `unclear`, unless the profile was fitted on that very endpoint.
    """

    def fuse(measurements: Sequence[Measurement]) -> tuple[dict[str, float], Band] | None:
        values = {measurement.key: measurement.value for measurement in measurements}
        fusion = profile.fusion_for(values.keys())
        return (contributions(fusion.terms, values), fusion.band(length)) if fusion else None

    style = next((measurement for measurement in local if isinstance(measurement, Style)), None)
    alone, together = fuse(local), fuse([*local, *remote])
    if not (style and alone and together):
        return Verdict(Outcome.NOT_ASSESSED, Reason.MODEL_NOT_CALIBRATED)
    parts, band = together
    # Only a score that was measured on enough people, with these very models, can accuse.
    bound_parts, bound_band = together if endpoint and endpoint == profile.endpoint else alone
    total, bound_score = sum(parts.values()), sum(bound_parts.values())
    outcome, reason = outcome_of(total, band), None
    if outcome != outcome_of(bound_score, bound_band):
        outcome, reason = Outcome.UNCLEAR, Reason.ENDPOINT_DISAGREES
    if style.novelty > profile.max_novelty:
        outcome, reason = Outcome.UNCLEAR, Reason.UNFAMILIAR_WRITING
    people = len(bound_band.human_scores)
    error_rate = ErrorRate(people - bisect_left(bound_band.human_scores, bound_score), people)
    flagged = flag_passages(style.by_passage, profile.passage_threshold)
    # Marks on an essay with no signs would accuse where the verdict does not.
    return Verdict(
        outcome,
        reason,
        total,
        band.likely_ai,
        error_rate,
        parts,
        tuple(f and outcome != Outcome.NO_SIGNS for f in flagged),
    )

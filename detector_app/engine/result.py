"""What a check gives back."""

from dataclasses import dataclass, replace
from enum import StrEnum

from detector_app.llm.generate import Generations
from detector_app.signals.base import REMOTE_SIGNALS, Measurement, Missing, Reading, Signal
from detector_app.signals.cohesiveness import Drops
from detector_app.text.essay import Essay
from detector_app.text.spans import Span, without
from detector_app.verdict.decide import Verdict
from detector_app.verdict.profile import Profile


class Stage(StrEnum):
    LOADING = "loading"
    READING = "reading"
    DROPS = "drops"
    ENDPOINT = "endpoint"
    COMPARING = "comparing"


@dataclass(frozen=True)
class Progress:
    """`total` is 0 where it is not known."""

    stage: Stage
    done: int = 0
    total: int = 0


@dataclass(frozen=True)
class EndpointReport:
    model: str
    generations: Generations | None = None
    passed_echo_check: bool = False
    error: str | None = None
    """The code of the failure, if a part or all of it failed."""


@dataclass(frozen=True)
class Result:
    """A check fills this in by steps: the local verdict, then the drops, then the endpoint's part."""

    essay: Essay
    verdict: Verdict
    profile: Profile | None = None
    readings: tuple[Reading, ...] = ()
    """A signal has two where the best scorer is not the calibrated one; the best one's comes first."""
    drops: Drops | None = None
    endpoint: EndpointReport | None = None
    continuation_cohesiveness: float | None = None
    regeneration_cohesiveness: float | None = None

    def abandoned(self) -> "Result":
        """What stays of a check that was cancelled: nothing is waited for any more."""
        waiting = {Missing(signal, "pending"): Missing(signal, "no_reply") for signal in Signal}
        return replace(self, readings=tuple(waiting.get(r, r) if isinstance(r, Missing) else r for r in self.readings))

    def shown(self, signal: Signal) -> Measurement | None:
        """The measurement whose evidence is displayed."""
        return next((r for r in self.readings if r.signal == signal and isinstance(r, Measurement)), None)

    def judged(self, signal: Signal) -> Reading:
        """The reading that the verdict used, or would have used."""
        return [reading for reading in self.readings if reading.signal == signal][-1]

    def why_not_counted(self, reading: Reading) -> str | None:
        if isinstance(reading, Missing):
            return reading.reason
        if reading.key in self.verdict.contributions:
            return None
        remote = reading.signal in REMOTE_SIGNALS
        return "weak_endpoint" if remote and self.endpoint and not self.endpoint.passed_echo_check else "not_calibrated"

    @property
    def highlights(self) -> list[Span]:
        """The flagged passages, without what was left out inside them."""
        return [part for span, flagged in self.passages if flagged for part in without(span, self.essay.left_out)]

    @property
    def passages(self) -> list[tuple[Span, bool]]:
        """Each passage's place in the original, and whether it is flagged."""
        flags = self.verdict.flagged or [False] * len(self.essay.passages)
        return [(passage.span, flag) for passage, flag in zip(self.essay.passages, flags, strict=True)]

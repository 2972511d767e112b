"""Length, latency and tokens of a pairwise set's replies, as in paper 1's Appendix G."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from detector_app.lab.pairwise.output import Kind, Line


@dataclass(frozen=True)
class Costs:
    """Means are of one reply. A figure is None if no reply had it: it was stored, or the server counts no tokens."""

    replies: int
    timed: int
    mean_characters: float
    mean_seconds: float | None
    mean_tokens: float | None
    prompt_tokens: int | None
    completion_tokens: int | None


def costs_of(lines: Sequence[Line], kind: Kind) -> Costs:
    costs = [line.cost for line in lines if line.cost.kind == kind]
    used = [cost.usage for cost in costs if cost.usage]
    read = [usage.prompt_tokens for usage in used if usage.prompt_tokens is not None]
    written = [usage.completion_tokens for usage in used if usage.completion_tokens is not None]
    return Costs(
        len(costs),
        len(used),
        fmean(cost.characters for cost in costs),
        fmean(usage.seconds for usage in used) if used else None,
        fmean(written) if written else None,
        sum(read) if read else None,
        sum(written) if written else None,
    )

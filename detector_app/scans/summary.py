"""A result in a table's terms, and a class in a few numbers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from detector_app.engine.result import Result
from detector_app.scans.model import Finding, Row
from detector_app.signals.base import REMOTE_SIGNALS, Measurement, Signal
from detector_app.verdict.decide import ErrorRate, Outcome


@dataclass(frozen=True)
class Summary:
    """`counts` has every outcome. With `failed` and `waiting`, they add up to the number of rows."""

    counts: Mapping[Outcome, int]
    failed: int
    waiting: int
    by_chance: float
    """How many would be `likely_ai`, on average, if people had written every essay that was assessed."""


def summarise(rows: Sequence[Row]) -> Summary:
    findings = [row.finding for row in rows if row.finding]
    counts = Counter(finding.outcome for finding in findings)
    failed = sum(row.error is not None for row in rows)
    return Summary(
        {outcome: counts[outcome] for outcome in Outcome},
        failed,
        len(rows) - len(findings) - failed,
        sum(finding.chance or 0.0 for finding in findings),
    )


def finding_of(result: Result) -> Finding:
    verdict = result.verdict
    across, up = result.shown(Signal.COHESIVENESS), result.shown(Signal.STYLE)
    return Finding(
        result.essay.language,
        verdict.outcome,
        verdict.reason,
        verdict.score,
        verdict.error_rate,
        _flagged_share(result) if verdict.flagged else None,
        (across.value, up.value) if across and up else None,
        _chance(result),
        result.endpoint.error if result.endpoint else None,
    )


def _flagged_share(result: Result) -> float:
    sizes = [len(passage.text) for passage in result.essay.passages]
    return sum(size for size, flagged in zip(sizes, result.verdict.flagged, strict=True) if flagged) / sum(sizes)


def _chance(result: Result) -> float | None:
    local = {r.key for r in result.readings if isinstance(r, Measurement) and r.signal not in REMOTE_SIGNALS}
    fusion = result.profile.fusion_for(local) if result.profile else None
    if fusion is None:
        return None
    band = fusion.band(result.essay.length)
    return ErrorRate(band.flagged, len(band.human_scores)).per_hundred / 100

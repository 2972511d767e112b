"""A calibration in plain words."""

from collections.abc import Iterator, Sequence

from detector_app.calibration.counterparts import FEWEST_COUNTERPARTS
from detector_app.calibration.sample import Sample
from detector_app.calibration.students import Findings
from detector_app.errors import AppError
from detector_app.signals.base import REMOTE_SIGNALS
from detector_app.verdict.decide import Outcome
from detector_app.verdict.named import Part
from detector_app.verdict.profile import Profile
from detector_app.verdict.thresholds import ESSAYS_NEEDED
from detector_app.wording.catalogue import Wording


def findings_lines(say: Wording, findings: Findings) -> Iterator[str]:
    """The first is a heading."""
    language, count = say(f"language.{findings.language}"), len(findings.essays)
    yield say("findings.heading", language=language, count=count)
    if findings.before:
        yield say("findings.before", **_counts(findings.before))
    flagged = [name for name, was in zip(findings.essays, findings.before, strict=False) if was == Outcome.LIKELY_AI]
    if flagged:
        yield say("findings.flagged", names=", ".join(flagged))
    if findings.part is None:
        yield say("findings.not_calibrated", language=language)
    else:
        yield from _changes(say, findings, findings.part)
        yield say("findings.after", **_counts(findings.after))
    if findings.not_fitted:
        values = {"needed": ESSAYS_NEEDED, "more": ESSAYS_NEEDED - count, "fewest": FEWEST_COUNTERPARTS}
        yield say(f"not_fitted.{findings.not_fitted}", **values)


def unused_lines(say: Wording, sample: Sample) -> Iterator[str]:
    """A heading and then each file; nothing if all were used."""
    if sample.unused:
        yield say("findings.unused", count=len(sample.unused))
    for name, why in sample.unused:
        yield f"{name}: {say.error(why) if isinstance(why, AppError) else say(f'unused.{why}')}"


def part_words(say: Wording, part: Part) -> str:
    """What a stored profile is for."""
    models = ", ".join(filter(None, (part.scorer, part.profile.endpoint)))
    return f"{say(f'language.{part.profile.language}')}: {models}"


def _counts(outcomes: Sequence[Outcome]) -> dict[str, int]:
    return {"likely": outcomes.count(Outcome.LIKELY_AI), "unclear": outcomes.count(Outcome.UNCLEAR)}


def _changes(say: Wording, findings: Findings, part: Part) -> Iterator[str]:
    if findings.counterparts:
        caught = findings.counterparts.count(Outcome.LIKELY_AI)
        yield say("findings.fitted", count=len(findings.counterparts), caught=caught, scorer=part.scorer)
        yield say("findings.endpoint" if part.profile.endpoint else "findings.no_endpoint", model=part.profile.endpoint)
    elif findings.standard:
        moves = zip(_thresholds(findings.standard), _thresholds(part.profile), strict=True)
        rises = [new - old for old, new in moves]
        yield say("findings.lowered" if min(rises) < 0 else "findings.raised" if max(rises) > 0 else "findings.kept")


def _thresholds(profile: Profile) -> list[float]:
    local = [fusion for fusion in profile.fusions if not any(key.startswith(REMOTE_SIGNALS) for key in fusion.terms)]
    return [limit for fusion in local for band in fusion.bands for limit in (band.unclear, band.likely_ai)]

"""A result in plain words."""

from dataclasses import dataclass

from detector_app.engine.result import Result
from detector_app.errors import AppError
from detector_app.llm.endpoint import Endpoint
from detector_app.logs import log_unexpected
from detector_app.models.install import InstallProgress
from detector_app.paths import home_dir
from detector_app.signals.base import Measurement, Signal
from detector_app.verdict.decide import Outcome, Reason
from detector_app.wording.catalogue import Wording

_SLIGHT, _STRONG = 0.15, 0.75


@dataclass(frozen=True)
class VerdictWords:
    """A part that does not apply is empty."""

    headline: str
    meaning: str
    error_rate: str
    next_step: str
    notes: tuple[str, ...]


@dataclass(frozen=True)
class SignalWords:
    name: str
    effect: str
    model: str
    share: float | None
    """Its contribution, where 1 would make `likely_ai` by itself. None if it did not count."""


def verdict_words(say: Wording, result: Result) -> VerdictWords:
    verdict, essay = result.verdict, result.essay
    rate = ""
    if measured := verdict.error_rate:
        often = say("rate.rare") if measured.per_hundred < 1 else say("rate.some", count=round(measured.per_hundred))
        rate = f"{often} {say('rate.basis', people=measured.people, language=say(f'language.{essay.language}'))}"
    counts = {
        "hidden": essay.disguises.hidden,
        "look_alike": essay.disguises.look_alike,
        "left_out": len(essay.left_out),
    }
    notes = [say(f"note.{name}", count=count) for name, count in counts.items() if count]
    if result.endpoint and result.endpoint.error:
        notes.append(say("note.endpoint_error", message=say.error(AppError(result.endpoint.error))))
    if result.profile and result.profile.name:
        notes.append(say("profiles.used", name=result.profile.name))
    assessed = verdict.outcome != Outcome.NOT_ASSESSED
    meaning = say(f"reason.{verdict.reason}" if verdict.reason else f"meaning.{verdict.outcome}")
    if verdict.reason == Reason.LANGUAGE_NOT_CALIBRATED and result.readings:
        meaning = say("reason.evidence_only", language=say(f"language.{essay.language}"))
    return VerdictWords(
        say(f"outcome.{verdict.outcome}"),
        meaning,
        rate,
        say("next.label", step=say(f"next.{verdict.outcome}")) if assessed else "",
        tuple(notes),
    )


def signal_words(say: Wording, result: Result, signal: Signal) -> SignalWords:
    reading, name = result.judged(signal), say(f"signal.{signal}")
    why_not = result.why_not_counted(reading)
    model = reading.model if isinstance(reading, Measurement) else ""
    if why_not or not isinstance(reading, Measurement) or result.verdict.threshold is None:
        return SignalWords(name, say(f"not_counted.{why_not}"), model, None)
    share = result.verdict.contributions[reading.key] / result.verdict.threshold
    lean = "strong" if share > _STRONG else "slight" if share > _SLIGHT else "away" if share < -_SLIGHT else "neutral"
    return SignalWords(name, say(f"lean.{lean}"), model, share)


def absence_words(say: Wording, result: Result, signal: Signal) -> str:
    """Why one of the endpoint's signals has no evidence to show."""
    why = result.why_not_counted(result.judged(signal))
    return say("tab.no_endpoint") if why == "no_endpoint" else f"{say(f'not_counted.{why}')}."


def install_words(say: Wording, step: InstallProgress) -> str:
    return say(f"setup.{step.stage}", model=step.model, number=step.number, count=step.count)


def destination_words(say: Wording, endpoint: Endpoint, requests: int) -> str:
    where = "consent.remote" if endpoint.leaves_machine else "consent.local"
    return f"{say(where, host=endpoint.host, model=endpoint.model)} {say('consent.requests', count=requests)}"


def failure_words(say: Wording, error: BaseException) -> str:
    """Also logs an error that the app did not expect."""
    if isinstance(error, AppError):
        return say.error(error)
    log_unexpected(error)
    return say("app.unexpected", folder=home_dir())

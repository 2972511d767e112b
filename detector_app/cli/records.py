"""A result as the JSON object that `scan --json` prints."""

from dataclasses import asdict
from typing import Any

from detector_app.engine.result import Result
from detector_app.errors import AppError
from detector_app.scans.model import Row
from detector_app.signals.base import Measurement, Signal
from detector_app.verdict.decide import Outcome
from detector_app.verdict.named import STANDARD
from detector_app.wording.catalogue import Wording


def failure_record(say: Wording, row: Row, error: AppError, details: bool) -> dict[str, Any]:
    return _blank(row, details) | {"reason": error.code, "error": _error(say, error)}


def result_record(say: Wording, row: Row, result: Result, details: bool) -> dict[str, Any]:
    verdict, essay = result.verdict, result.essay
    record = _blank(row, details) | {
        "language": essay.language,
        "verdict": verdict.outcome,
        "reason": verdict.reason,
        "score": verdict.score,
        "profile": (result.profile.name or STANDARD) if result.profile else None,
        "passages": [{**asdict(span), "flagged": flagged} for span, flagged in result.passages],
        "left_out": [asdict(span) for span in essay.left_out],
        "disguises": asdict(essay.disguises),
        "signals": {signal: _signal(result, signal) for signal in Signal if result.readings},
    }
    if rate := verdict.error_rate:
        record["error_rate"] = {"per_hundred": round(rate.per_hundred, 2), **asdict(rate)}
    if endpoint := result.endpoint:
        error = _error(say, AppError(endpoint.error)) if endpoint.error else None
        record["endpoint"] = {
            "model": endpoint.model,
            "passed_echo_check": endpoint.passed_echo_check,
            "error": error,
        }
    if drops := result.drops:
        record["drops"] = [{**asdict(word.span), "drop": round(word.drop, 4)} for word in drops.words]
        record["drops_model"] = drops.model
    return record


def _blank(row: Row, details: bool) -> dict[str, Any]:
    return {
        "id": row.source.id,
        "student": {part: value or None for part, value in asdict(row.source.student).items()},
        "vanished": row.vanished,
        "language": None,
        "verdict": Outcome.NOT_ASSESSED,
        "reason": None,
        "score": None,
        "profile": None,
        "error_rate": None,
        "passages": [],
        "left_out": [],
        "disguises": None,
        "signals": {},
        "endpoint": None,
        "error": None,
        **({"drops": [], "drops_model": None} if details else {}),
    }


def _signal(result: Result, signal: Signal) -> dict[str, Any]:
    reading = result.judged(signal)
    reason = result.why_not_counted(reading)
    measured = reading if isinstance(reading, Measurement) else None
    return {
        "value": measured and measured.value,
        "model": measured and measured.model,
        "counted": reason is None,
        "contribution": measured and result.verdict.contributions.get(measured.key),
        "reason": reason,
    }


def _error(say: Wording, error: AppError) -> dict[str, str]:
    return {"code": error.code, "message": say.error(error)}

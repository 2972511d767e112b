"""A scan and its rows in the few words that a table has room for."""

from collections.abc import Sequence
from pathlib import Path

from detector_app.errors import AppError
from detector_app.reports.summary import row_cautions, student_label
from detector_app.scans.model import Row
from detector_app.scans.pace import ScanProgress
from detector_app.verdict.decide import Outcome
from detector_app.wording.catalogue import Wording

STATES = (Outcome.LIKELY_AI, Outcome.UNCLEAR, "failed", Outcome.NOT_ASSESSED, Outcome.NO_SIGNS, "waiting")
"""In the order in which they need the teacher."""

_MENDABLE = ("password", "no_text", "unsupported", "damaged", "too_large", "which_column")


def state_of(row: Row) -> str:
    return row.finding.outcome if row.finding else "failed" if row.error else "waiting"


def file_name(row: Row) -> str:
    return "/".join(row.source.place)


def student_name(row: Row) -> str:
    student = row.source.student
    return f"{student.number} {student.name}".strip() or student_label(row.source)


def state_name(say: Wording, state: str) -> str:
    return say(f"outcome.{state}" if isinstance(state, Outcome) else f"report.{state}")


def state_words(say: Wording, row: Row) -> str:
    if row.error and row.error.code in _MENDABLE:
        empty = row.error.code == "no_text" and row.error.detail != "pictures"
        return say(f"ask.{'empty' if empty else row.error.code}")
    reason = row.finding.reason if row.finding and row.finding.outcome == Outcome.NOT_ASSESSED else None
    words = say(f"unassessed.{reason}") if reason else state_name(say, state_of(row))
    return say("roster.earlier", state=words) if row.finding and row.due else words


def explanation(say: Wording, row: Row) -> list[str]:
    finding = row.finding
    if row.error and row.error.code == "which_column":
        return [say("review.which_column", columns=row.error.detail)]
    if finding is None:
        return [say.error(row.error or AppError("no_result"))]
    return [
        say(f"reason.{finding.reason}" if finding.reason else f"meaning.{finding.outcome}"),
        *row_cautions(say, row),
    ]


def paths_name(say: Wording, paths: Sequence[Path]) -> str:
    first, *others = paths
    return say("classes.several", name=first.name, count=len(others)) if others else first.name or str(first)


def progress_words(say: Wording, progress: ScanProgress) -> str:
    words = say(f"progress.{progress.phase}", done=progress.done, total=progress.total)
    if progress.seconds_left is None:
        return words
    minutes = round(progress.seconds_left / 60)
    return f"{words} · {say('progress.minutes', count=minutes) if minutes else say('progress.moments')}"

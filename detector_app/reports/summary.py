"""A class and its rows in plain words."""

import unicodedata
from pathlib import PurePath

from detector_app.scans.model import Plan, Row, Source
from detector_app.scans.summary import Summary
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import VerdictWords


def file_of(source: Source) -> str:
    """A Mac decomposes the Hangul in a file's name, which Windows then shows letter by letter."""
    return unicodedata.normalize("NFC", str(source.id))


def student_label(source: Source) -> str:
    """Class, number and name, or else the file's name. A class taken from folders' names may name other people."""
    student = source.student
    if not (student.name or student.number):
        return PurePath(file_of(source)).name
    group = student.group if student.group.replace("-", "").isdecimal() else ""
    return " ".join(filter(None, ("-".join(filter(None, (group, student.number))), student.name)))


def row_cautions(say: Wording, row: Row) -> list[str]:
    """Why a row's result may not be that of the file as it is now."""
    states = {"report.vanished": row.vanished, "report.outdated": row.due and row.finding}
    return [say(key) for key, applies in states.items() if applies]


def summary_counts(say: Wording, summary: Summary) -> list[tuple[str, int]]:
    others = [(say("report.failed"), summary.failed), (say("report.waiting"), summary.waiting)]
    outcomes = [(say(f"outcome.{outcome}"), count) for outcome, count in summary.counts.items()]
    return [*outcomes, *((name, count) for name, count in others if count)]


def chance_words(say: Wording, summary: Summary) -> str:
    """Empty if no essay was assessed."""
    if 0 < summary.by_chance < 0.5:  # A fraction of an essay means little to a reader.
        return say("report.seldom_by_chance", classes=min(round(1 / summary.by_chance), 100))
    return say("report.by_chance", count=f"{summary.by_chance:.2g}") if summary.by_chance else ""


def shared_heading(say: Wording, plan: Plan) -> str:
    return say("report.shared_kept" if plan.keep_shared else "report.shared_left_out")


def textless_notes(say: Wording, words: VerdictWords) -> list[str]:
    """For where the essay is not shown, so that nothing is grey."""
    return [say("report.left_out") if note == say("note.left_out") else note for note in words.notes]

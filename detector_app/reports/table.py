"""The cells of the class table."""

from collections.abc import Iterable, Iterator

from detector_app.errors import AppError
from detector_app.reports.summary import file_of, row_cautions, textless_notes
from detector_app.scans.model import Row
from detector_app.scans.store import OF_ONE_ROW, Store
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import verdict_words

Cell = str | float | None

COLUMNS = {
    "group": 8,
    "number": 10,
    "name": 16,
    "verdict": 30,
    "flagged": 12,
    "per_hundred": 20,
    "error_rate": 52,
    "remarks": 64,
    "reviewed": 11,
    "note": 36,
    "language": 11,
    "file": 44,
}
"""In order, each with its width in characters."""


def class_table(say: Wording, store: Store, rows: Iterable[Row]) -> Iterator[list[Cell]]:
    """The header, then a line for each row."""
    yield [say(f"report_column.{column}") for column in COLUMNS]
    for row in rows:
        student = row.source.student
        cells: dict[str, Cell] = {
            "group": student.group,
            "number": student.number,
            "name": student.name,
            "reviewed": say("report.reviewed") if row.reviewed else None,
            "note": row.note,
            "file": file_of(row.source),
            **_result_cells(say, store, row),
        }
        yield [cells.get(column) for column in COLUMNS]


def _result_cells(say: Wording, store: Store, row: Row) -> dict[str, Cell]:
    finding = row.finding
    if finding is None:
        return _failure_cells(say, row.error) if row.error else {"verdict": say("report.waiting")}
    try:
        result = store.evidence(row.key).result
    except AppError as error:
        if error.code not in OF_ONE_ROW:
            raise
        return _failure_cells(say, error)
    words = verdict_words(say, result)
    return {
        "verdict": words.headline,
        "flagged": None if finding.flagged_share is None else round(100 * finding.flagged_share),
        "per_hundred": round(finding.error_rate.per_hundred, 2) if finding.error_rate else None,
        "error_rate": words.error_rate,
        "remarks": " ".join([*row_cautions(say, row), words.meaning, *textless_notes(say, words)]),
        "language": finding.language,
    }


def _failure_cells(say: Wording, error: AppError) -> dict[str, Cell]:
    return {"verdict": say("report.failed"), "remarks": say.error(error)}

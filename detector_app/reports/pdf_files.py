"""Writes essays' PDFs. The writers raise `AppError` and `Cancelled`."""

from dataclasses import dataclass
from pathlib import Path

from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.reports.handout import Handout, handout
from detector_app.reports.pdf import render
from detector_app.reports.steps import Report, watched
from detector_app.reports.summary import row_cautions, student_label
from detector_app.reports.targets import safe_stem, write_new, write_report
from detector_app.scans.model import Row
from detector_app.scans.store import OF_ONE_ROW, Store
from detector_app.verdict.decide import Outcome
from detector_app.wording.catalogue import Wording


@dataclass(frozen=True)
class Written:
    """`skipped` has the rows whose stored result could not be opened."""

    paths: tuple[Path, ...]
    skipped: tuple[tuple[Row, AppError], ...]


def pdf_name(row: Row) -> str:
    return f"{safe_stem(student_label(row.source))} - EssayLens.pdf"


def write_pdf(say: Wording, store: Store, scan: int, row: int, path: Path, cancel: CancelToken | None = None) -> None:
    """For a path that the teacher has chosen: it replaces a file there, unless that is one of the scan's."""
    data = render(_handout(say, store, store.row(row)), cancel or CancelToken())
    write_report(store.scan(scan).plan, path, data)


def write_pdfs(
    say: Wording,
    store: Store,
    scan: int,
    folder: Path,
    every: bool = False,
    cancel: CancelToken | None = None,
    report: Report | None = None,
) -> Written:
    """For the `likely_ai` essays, or `every` one with a result. Replaces no file; after a cancel, those done stay."""
    cancel = cancel or CancelToken()
    rows = [row for row in store.rows(scan) if row.finding and (every or row.finding.outcome == Outcome.LIKELY_AI)]
    paths, skipped = [], []
    for row in watched(rows, cancel, report):
        try:
            content = _handout(say, store, row)
        except AppError as error:
            if error.code not in OF_ONE_ROW:
                raise
            skipped.append((row, error))
        else:
            paths.append(write_new(folder / pdf_name(row), render(content, cancel)))
    return Written(tuple(paths), tuple(skipped))


def _handout(say: Wording, store: Store, row: Row) -> Handout:
    return handout(say, store.evidence(row.key), student_label(row.source), row_cautions(say, row))

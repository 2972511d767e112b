"""The class table as XLSX or CSV. Both writers raise `AppError` and `Cancelled`."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import regex
from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from detector_app.cancel import CancelToken
from detector_app.reports.steps import Report, watched
from detector_app.reports.summary import chance_words, shared_heading, summary_counts
from detector_app.reports.table import COLUMNS, Cell, class_table
from detector_app.reports.targets import write_report
from detector_app.scans.model import Row, Scan
from detector_app.scans.store import Store
from detector_app.scans.summary import summarise
from detector_app.wording.catalogue import Wording

_LONGEST_CELL = 32_767
"""Excel's limit, in UTF-16 units."""
_FORMULA = r"[\s\p{C}]*[-=+@－＝＋＠]"
_CHANGED_BY_EXCEL = r"0\d+|\d{12,}|\d+(?:[-/:.eE]\d+)+"
"""It would drop the zeros of `00123`, round a long number, and take class `1-3` for a date."""


def write_xlsx(
    say: Wording, store: Store, scan: int, path: Path, cancel: CancelToken | None = None, report: Report | None = None
) -> None:
    stored, rows, data = store.scan(scan), store.rows(scan), io.BytesIO()
    lines = list(class_table(say, store, watched(rows, cancel, report)))
    with Workbook(data, {"in_memory": True}) as book:
        table = _add_sheet(book, say("report.table_sheet"), COLUMNS.values(), lines)
        table.freeze_panes(1, list(COLUMNS).index("verdict"))
        table.autofilter(0, 0, len(rows), len(COLUMNS) - 1)
        _add_sheet(book, say("report.summary_sheet"), (36, 90), _summary(say, stored, rows))
    write_report(stored.plan, path, data.getvalue())


def write_csv(
    say: Wording, store: Store, scan: int, path: Path, cancel: CancelToken | None = None, report: Report | None = None
) -> None:
    """With the byte order mark, without which Excel reads Korean in the system's code page."""
    text = io.StringIO()
    lines = class_table(say, store, watched(store.rows(scan), cancel, report))
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_csv_cell, line) for line in lines)
    write_report(store.scan(scan).plan, path, text.getvalue().encode("utf-8-sig", "replace"))


def _summary(say: Wording, scan: Scan, rows: list[Row]) -> list[Sequence[Cell]]:
    summary = summarise(rows)
    about = [
        (say("report.chance"), chance_words(say, summary)),
        (say("report.reading"), say("report.not_proof")),
        (say("reference.given"), scan.plan.assignment),
        (shared_heading(say, scan.plan), "\n".join(scan.shared)),
    ]
    header = (say("report_column.verdict"), say("report.essays"))
    return [header, *summary_counts(say, summary), *(line for line in about if line[1])]


def _add_sheet(book: Workbook, name: str, widths: Iterable[int], lines: Iterable[Sequence[Cell]]) -> Worksheet:
    """The first line is the header. The quote prefix keeps a text a text even when its cell is edited."""
    sheet, layout = book.add_worksheet(name), {"text_wrap": True, "valign": "top", "align": "left"}
    header = book.add_format(layout | {"bold": True, "bg_color": "#E8ECF1", "bottom": 1})
    text, number = book.add_format(layout | {"quote_prefix": True}), book.add_format(layout)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    for row, line in enumerate(lines):
        for column, cell in enumerate(line):
            if isinstance(cell, int | float):
                sheet.write_number(row, column, cell, number)
            elif cell:
                sheet.write_string(row, column, _xlsx_text(cell), text if row else header)
    return sheet


def _xlsx_text(text: str) -> str:
    """XlsxWriter would take `<r>…</r>` for its own XML."""
    units = text.encode("utf-16-le", "replace")
    if len(units) >= 2 * _LONGEST_CELL:
        return units[: 2 * (_LONGEST_CELL - 1)].decode("utf-16-le", "ignore") + "…"
    return units.decode("utf-16-le") + (" " if text.startswith("<r>") else "")


def _csv_cell(cell: Cell) -> Cell:
    """CSV has no types: an apostrophe disarms a formula, and a tab, which does not show, keeps digits as typed."""
    if not isinstance(cell, str):
        return cell
    if regex.match(_FORMULA, cell):
        return f"'{cell}"
    return f"\t{cell}" if regex.fullmatch(_CHANGED_BY_EXCEL, cell) else cell

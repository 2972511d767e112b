"""Sheets with one essay to a row."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path
from statistics import median

from detector_app.cancel import CancelToken
from detector_app.documents import headers as labels
from detector_app.documents.content import no_text
from detector_app.documents.opening import contents, open_file
from detector_app.documents.tables import Table
from detector_app.errors import AppError

_SHORTEST_PROSE = 100
_RIVAL_SHARE = 0.5


@dataclass(frozen=True)
class Columns:
    """Counted from 0, like the headers that `propose_columns` returns."""

    name: int | None
    essay: int


@dataclass(frozen=True)
class Row:
    """`label` is the row's number as a spreadsheet shows it, after the worksheet's name where several are read."""

    label: str
    student: str
    text: str | AppError


@dataclass(frozen=True)
class _Sheet:
    """`headers` is empty if it has none. `amounts` holds how much text each column has; `prose`, those with prose."""

    name: str
    headers: list[str]
    rows: list[tuple[int, list[str]]]
    amounts: Counter[int]
    prose: set[int]

    def saying(self, label: re.Pattern[str]) -> list[int]:
        return [column for column, header in enumerate(self.headers) if labels.says(header, label)]

    def essay_columns(self) -> list[int]:
        """The likeliest first. More than one means that the teacher has to choose."""
        (longest, most), *others = self.amounts.most_common()
        labelled = self.saying(labels.ESSAY)
        if longest not in self.prose:
            return labelled[:1] or [longest]
        found = [longest, *(rival for rival, amount in others if amount >= _RIVAL_SHARE * most and rival in self.prose)]
        return [column for column in found if column in labelled] or found

    def proposal(self) -> Columns:
        essay = self.essay_columns()[0]
        names = [*self.saying(labels.NAME), *self.saying(labels.NUMBER), *self.saying(labels.ACCOUNT)]
        return Columns(next((column for column in names if column != essay), None), essay)

    def student_columns(self, name: int | None) -> list[int]:
        parts = self.saying(labels.NAME_PART)
        names = [] if name is None else parts if name in parts else [name]
        return list(dict.fromkeys([*self.saying(labels.NUMBER)[:1], *names]))


def propose_columns(path: Path, cancel: CancelToken | None = None) -> tuple[list[str], Columns]:
    """Of the first worksheet with essays. A column without a header goes by its letter."""
    with open_file(path) as stream:
        tables = contents(stream, path.name, cancel or CancelToken())
    if not isinstance(tables, list):
        raise AppError("unsupported")
    sheet = _sheets(tables)[0]
    width = max(len(sheet.headers), max(sheet.amounts) + 1)
    return [_cell(sheet.headers, column) or column_letter(column) for column in range(width)], sheet.proposal()


def essay_rows(tables: list[Table], chosen: Columns | None) -> Iterator[Row]:
    """The teacher's choice holds for every worksheet that has the same headers as the first."""
    sheets = _sheets(tables)
    for sheet in sheets:
        columns = chosen if sheet.headers == sheets[0].headers else None
        prefix = [sheet.name] if len(sheets) > 1 else []
        if columns is None and len(rivals := sheet.essay_columns()) > 1:
            yield Row(":".join(prefix), "", AppError("which_column", ", ".join(map(column_letter, sorted(rivals)))))
            continue
        columns = columns or sheet.proposal()
        student_columns = sheet.student_columns(columns.name)
        for number, row in sheet.rows:
            student = " ".join(" ".join(_cell(row, column) for column in student_columns).split())
            spills = sheet.headers and any(row[len(sheet.headers) :])
            text = AppError("bad_row", str(number)) if spills else _cell(row, columns.essay)
            yield Row(":".join([*prefix, str(number)]), student, text)


def _sheets(tables: list[Table]) -> list[_Sheet]:
    """The worksheets that hold prose, or failing that the one with the most text."""
    sheets = [sheet for sheet in map(_sheet, tables) if sheet.rows]
    if not sheets:
        raise no_text()
    with_prose = [sheet for sheet in sheets if sheet.essay_columns()[0] in sheet.prose]
    # Beside a sheet of answers, one with a single column and no header is the teacher's notes.
    answers = [sheet for sheet in with_prose if len(sheet.amounts) > 1 or sheet.saying(labels.ESSAY)]
    return answers or with_prose or [max(sheets, key=lambda sheet: sheet.amounts.total())]


def _sheet(table: Table) -> _Sheet:
    rows = table.rows
    start = _first_answer([row for _, row in rows[: labels.ROWS_SEARCHED]]) if rows else 0
    headers = rows[start - 1][1] if start else []
    answers = [(number, row) for number, row in rows[start:] if row != headers]
    amounts: Counter[int] = Counter()
    # A question that every row repeats counts once.
    cells = {(column, cell) for _, row in answers for column, cell in enumerate(row) if cell}
    for column, cell in sorted(cells, key=itemgetter(0)):
        amounts[column] += len(cell)
    prose = {column for column, cell in cells if len(cell) >= _SHORTEST_PROSE}
    return _Sheet(table.name, headers, answers, amounts, prose)


def _first_answer(rows: list[list[str]]) -> int:
    """The index of the row after the header, which may itself come after titles; 0 if there is no header."""
    filled = [sum(map(bool, row)) for row in rows]
    longest = [max(map(len, row)) for row in rows]
    usual = max(1, median(filled[len(rows) // 2 :]))
    # The header comes no later than the first full row with prose, and is that row if the question is long.
    last = next((i for i, size in enumerate(longest) if size >= _SHORTEST_PROSE and filled[i] >= usual), len(rows) - 1)
    best = max(range(last + 1), key=lambda i: (labels.label_count(rows[i]), filled[i]))
    if labels.label_count(rows[best]) and filled[best] >= min(2, usual):
        return best + 1
    return next((i + 1 for i in range(last) if filled[i] >= usual), 0)


def _cell(row: list[str], column: int) -> str:
    return row[column] if column < len(row) else ""


def column_letter(column: int) -> str:
    return (column_letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)

"""What the readers of sheets find."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from detector_app.documents.limits import (
    MAX_CELLS,
    MAX_FILLED_CELLS,
    MAX_RECORDS,
    MAX_RECORDS_BYTES,
    MAX_ROWS,
    check_limit,
)
from detector_app.documents.plain import with_line_feeds


@dataclass(frozen=True)
class Table:
    """A worksheet or a CSV file. Only rows with something in them are kept, each with its number from 1."""

    name: str
    rows: list[tuple[int, list[str]]]


def tables_of(sheets: Iterable[tuple[str, Iterable[Sequence[object]]]]) -> list[Table]:
    """From each sheet's name and rows. The limits hold for all of them together."""
    tables, records, cells, filled_cells, characters = [], 0, 0, 0, 0
    for name, rows in sheets:
        tables.append(Table(name, []))
        for number, row in enumerate(rows, 1):
            check_limit(number, MAX_ROWS)
            if filled := len(row) - row.count(""):
                check_limit(records := records + 1, MAX_RECORDS)
                check_limit(cells := cells + len(row), MAX_CELLS)
                check_limit(filled_cells := filled_cells + filled, MAX_FILLED_CELLS)
                texts = list(map(_text, row))
                check_limit(characters := characters + sum(map(len, texts)), MAX_RECORDS_BYTES)
                if any(texts):
                    tables[-1].rows.append((number, texts))
    return tables


def _text(cell: object) -> str:
    """A student number arrives from a workbook as a float."""
    whole = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if whole else with_line_feeds(str(cell)).strip()

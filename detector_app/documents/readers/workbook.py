"""XLSX."""

import io
from collections.abc import Iterator, Sequence

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from detector_app.documents.tables import Table, tables_of


def read_xlsx(data: bytes) -> list[Table]:
    """The worksheets that are not hidden."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    return tables_of(
        (sheet.name, _rows(book.get_sheet_by_name(sheet.name)))
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    )


def _rows(sheet: CalamineSheet) -> Iterator[Sequence[object]]:
    """From column A on: the library begins at the first row, but at the first column that is in use."""
    if sheet.start:
        margin = [""] * sheet.start[1]
        yield from ([*margin, *row] for row in sheet.iter_rows())

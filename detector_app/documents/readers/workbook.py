"""XLSX."""

import io

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from detector_app.documents.content import Table


def read_xlsx(data: bytes) -> list[Table]:
    """The worksheets that are not hidden."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    tables = []
    for sheet in book.sheets_metadata:
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
            rows = book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            tables.append(Table(sheet.name, [list(map(_text, row)) for row in rows]))
    return tables


def _text(cell: object) -> str:
    """A student number arrives as a float."""
    whole = isinstance(cell, float) and cell.is_integer()
    return f"{cell:.0f}" if whole else str(cell).replace("\r\n", "\n").replace("\r", "\n")

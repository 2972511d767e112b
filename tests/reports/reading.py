import csv
import io

from python_calamine import CalamineWorkbook

from detector_app.reports.table import COLUMNS


def sheet(path, index=0):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(index, load_merged_cells=False).to_python()


def named(lines):
    return [dict(zip(COLUMNS, line, strict=True)) for line in list(lines)[1:]]


def csv_rows(path):
    return named(csv.reader(io.StringIO(path.read_bytes().decode("utf-8-sig"), newline="")))

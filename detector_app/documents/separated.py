"""CSV, whichever separator it has."""

import csv
import io
from collections import Counter
from itertools import islice

from detector_app.documents.content import Table
from detector_app.documents.headers import ROWS_SEARCHED, label_count
from detector_app.documents.limits import MAX_RECORDS_BYTES
from detector_app.errors import AppError


def read_separated(text: str) -> Table:
    """A quotation mark that is never closed would join several students' essays, so it stops the reading."""
    csv.field_size_limit(MAX_RECORDS_BYTES)
    start = text[:1_000_000]
    separator = max("\t,;|", key=lambda candidate: _fit(start, candidate))
    rows: list[list[str]] = []
    try:
        rows.extend(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error as error:
        raise AppError("bad_quotes", str(len(rows) + 1)) from error
    return Table("", rows)


def _fit(text: str, separator: str) -> tuple[int, float, int]:
    """Prose is full of commas, which misleads `csv.Sniffer`: known headers count first, then rows of one width."""
    filled = filter(any, csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    rows = list(islice(filled, ROWS_SEARCHED))
    header = max(rows, key=label_count, default=[])
    if labels := label_count(header):
        rows, width = rows[rows.index(header) :], len(header)
    else:
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width = max(widths, key=widths.__getitem__, default=0)
    return labels, sum(len(row) == width for row in rows) / max(len(rows), 1), width

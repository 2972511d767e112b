"""CSV, whichever separator it has."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from detector_app.documents.headers import ROWS_SEARCHED, label_count
from detector_app.documents.limits import MAX_RECORDS_BYTES
from detector_app.documents.plain import decode
from detector_app.documents.tables import Table, tables_of
from detector_app.errors import AppError


def read_separated(data: bytes) -> list[Table]:
    csv.field_size_limit(MAX_RECORDS_BYTES)
    text = decode(data)
    separator = max("\t,;|", key=lambda candidate: _fit(text[:1_000_000], candidate))
    return tables_of([("", _rows(text, separator, strict=True))])


def _rows(text: str, separator: str, strict: bool) -> Iterator[list[str]]:
    """A quotation mark that is never closed would join several students' essays, so it stops a strict reading."""
    lines = (line[0] for line in re.finditer(r".+\n?|\n", text))
    done = 0
    try:
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict):
            done += 1
            yield row
    except csv.Error as error:
        raise AppError("bad_quotes", str(done + 1)) from error


def _fit(text: str, separator: str) -> tuple[int, float, int]:
    """Prose is full of commas, which misleads `csv.Sniffer`: known headers count first, then rows of one width."""
    rows = list(islice(filter(any, _rows(text, separator, strict=False)), ROWS_SEARCHED))
    header = max(rows, key=label_count, default=[])
    if labels := label_count(header):
        rows, width = rows[rows.index(header) :], len(header)
    else:
        widths = Counter(len(row) for row in rows if len(row) > 1)
        width = max(widths, key=widths.__getitem__, default=0)
    return labels, sum(len(row) == width for row in rows) / max(len(rows), 1), width

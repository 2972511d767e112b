"""What is refused as `too_large`."""

from detector_app.errors import AppError

MAX_CHARACTERS = 1_000_000
"""Of one essay: about 400 pages."""
MAX_TEXT_BYTES = 5 * MAX_CHARACTERS
"""Room for the longest essay in any encoding."""
MAX_LINE_CHARACTERS = 7 * MAX_CHARACTERS
"""Room for the longest essay in JSON's escapes."""
MAX_RECORDS_BYTES = 50_000_000
"""Of CSV and JSON Lines, and of a workbook's text."""
MAX_RECORDS = 50_000
"""Filled rows and lines."""
MAX_ROWS = 1_048_576
"""Filled or not, as in Excel."""
MAX_FILLED_CELLS = 500_000
MAX_CELLS = 5_000_000
"""Of the filled rows: one stray cell can make each of them 16,384 wide."""
MAX_DOCUMENT_BYTES = 200_000_000
MAX_MARKUP_BYTES = 100_000_000
"""Of a zipped document's XML. Its pictures are never unpacked."""
MAX_UNPACKED_ARCHIVE_BYTES = 2_000_000_000
MAX_ARCHIVE_MEMBERS = 10_000
MAX_ARCHIVE_DIRECTORY_BYTES = 500 * MAX_ARCHIVE_MEMBERS
MAX_ARCHIVE_DEPTH = 3
MAX_READER_SECONDS = 60
MAX_READER_MEMORY = 700_000_000
"""What the models leave of 2 GB."""


def check_limit(amount: float, limit: float) -> None:
    if amount > limit:
        raise AppError("too_large")

"""What is refused unread. An essay's own length is limited where it is prepared, by `text.essay.MAX_CHARACTERS`."""

MAX_TEXT_BYTES = 5_000_000
"""Of one essay's text: room for the longest essay in any encoding."""
MAX_RECORDS_BYTES = 100_000_000
"""Of CSV and JSON Lines."""
MAX_DOCUMENT_BYTES = 200_000_000
MAX_UNPACKED_DOCUMENT_BYTES = 500_000_000
MAX_UNPACKED_ARCHIVE_BYTES = 2_000_000_000
MAX_ARCHIVE_MEMBERS = 10_000
MAX_ARCHIVE_DEPTH = 3
MAX_READER_SECONDS = 60
MAX_READER_MEMORY = 1_500_000_000

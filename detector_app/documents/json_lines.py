"""JSON Lines: one object with `id` and `text` to a line."""

import json
import re
from collections.abc import Iterator
from itertools import islice

from detector_app.documents.content import no_text
from detector_app.documents.limits import MAX_LINE_CHARACTERS, MAX_RECORDS
from detector_app.errors import AppError

_FILLED_LINE = re.compile(r"\S.*")


class JsonLines:
    def __init__(self, text: str) -> None:
        self._text = text
        self.lines = list(islice(_FILLED_LINE.finditer(text), MAX_RECORDS + 1))
        if not self.lines:
            raise no_text()

    def records(self, file: str) -> Iterator[tuple[str | int, str | AppError]]:
        """Each line's id and text. One without an id goes by its place in the file."""
        number, counted = 1, 0
        for line in self.lines:
            number, counted = number + self._text.count("\n", counted, line.start()), line.start()
            place = f"{file}:{number}"
            too_long = line.end() - line.start() > MAX_LINE_CHARACTERS
            yield (place, AppError("too_large")) if too_long else _record(line[0], place)


def _record(line: str, place: str) -> tuple[str | int, str | AppError]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    fields = {key.strip().lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    name, text = fields.get("id"), fields.get("text")
    return name if isinstance(name, str | int) else place, text if isinstance(text, str) else AppError(
        "bad_record", place
    )

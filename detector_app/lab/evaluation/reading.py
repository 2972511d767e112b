"""Reads the labelled texts that a user names."""

import json
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from pydantic import TypeAdapter

from detector_app.documents.limits import MAX_CHARACTERS
from detector_app.errors import AppError
from detector_app.lab.corpus import Record, read_lines
from detector_app.text.language import detect_language
from detector_app.text.normalise import normalise


def read_labelled(paths: Iterable[Path], label: str | None = None) -> list[Record]:
    """A line needs only `text`, and a `label` unless one is given here for those that have none."""
    adapter, records = TypeAdapter(Record), []
    for path in dict.fromkeys(paths):
        for number, line in _lines(path):
            place = f"{path}:{number}"
            try:
                records.append(adapter.validate_python({"id": place, "label": label} | _fields(line)))
            except (ValueError, RecursionError) as error:
                raise AppError("bad_labelled_line", place) from error
    return records


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    try:
        yield from read_lines(path)
    except (OSError, EOFError, UnicodeError, zlib.error) as error:
        raise AppError("bad_labelled_file" if path.exists() else "no_labelled_file", str(path)) from error


def _fields(line: str) -> dict[str, object]:
    match json.loads(line):
        case {"text": str(text), **others} if len(text) <= MAX_CHARACTERS:
            json.dumps([text, others], ensure_ascii=False).encode()  # Half a surrogate pair cannot be tokenised.
            fields = {str(name): value for name, value in others.items() if value is not None}
            fields |= {name: str(fields[name]) for name in ("id", "group", "mirror_of") if name in fields}
            language = str(fields.get("lang") or detect_language(normalise(text)[0].text)).lower()
            if language.isascii() and language.replace("-", "").isalpha():  # It names the plots' files.
                return fields | {"text": text, "lang": language.partition("-")[0]}
    raise ValueError

"""Finds the essays in files, folders and JSON Lines."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from detector_app.documents.plain import decode, read_bytes, read_text
from detector_app.errors import AppError

MAX_RECORDS_BYTES = 100_000_000


@dataclass(frozen=True)
class Submission:
    """An essay's text, or why it could not be read."""

    id: str | int
    text: str | AppError


def submissions(paths: Iterable[Path]) -> Iterator[Submission]:
    for path in paths:
        files = _files_in(path) if path.is_dir() else [path]
        if not files:
            yield Submission(str(path), AppError("empty_folder"))
        for file in files:
            try:
                yield from (
                    _records(file) if file.suffix.lower() == ".jsonl" else [Submission(str(file), read_text(file))]
                )
            except AppError as error:
                yield Submission(str(file), error)


def _files_in(folder: Path) -> list[Path]:
    """Without hidden files, and without what word processors and archivers leave behind."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)
    )


def _records(path: Path) -> Iterator[Submission]:
    text = decode(read_bytes(path, MAX_RECORDS_BYTES))
    if not text.strip():
        raise AppError("no_text")
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _record(line, f"{path}:{number}")


def _record(line: str, place: str) -> Submission:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    fields = {key.strip().lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    name, text = fields.get("id"), fields.get("text")
    name = name if isinstance(name, str | int) else place
    if not isinstance(text, str):
        return Submission(name, AppError("bad_record", place))
    return Submission(name, text if text.strip() else AppError("no_text"))

"""Finds the essays in files, folders and JSON Lines."""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from detector_app.cancel import CancelToken
from detector_app.documents.plain import MAX_TEXT_BYTES, decode, read_bytes
from detector_app.documents.sheets import Columns
from detector_app.errors import AppError

SUFFIXES = (".txt", ".md", ".jsonl")
MAX_RECORDS_BYTES = 100_000_000


@dataclass(frozen=True)
class Submission:
    """An essay's text, or why it could not be read."""

    id: str | int
    text: str | AppError
    place: tuple[str, ...] = ()
    student: str = ""


def submissions(
    paths: Iterable[Path], cancel: CancelToken | None = None, columns: Mapping[Path, Columns] | None = None
) -> Iterator[Submission]:
    for path in paths:
        files = _files_in(path) if path.is_dir() else [path]
        if not files:
            yield Submission(str(path), AppError("empty_folder"))
        for file in files:
            if cancel:
                cancel.check()
            place = file.relative_to(path).parts or (file.name,)
            try:
                yield from (
                    _records(file)
                    if file.suffix.lower() == ".jsonl"
                    else [Submission(str(file), read_text(file), place)]
                )
            except AppError as error:
                yield Submission(str(file), error, place)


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


def read_text(path: Path) -> str:
    """The text as read: offsets count code points in this."""
    if path.suffix.lower() not in SUFFIXES:
        raise AppError("unsupported" if path.exists() else "not_found")
    text = decode(read_bytes(path, MAX_TEXT_BYTES))
    if not text.strip():
        raise AppError("no_text")
    return text

"""Finds the essays in files, folders, archives, sheets and JSON Lines."""

import io
import json
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO
from zipfile import ZipFile

from detector_app.cancel import CancelToken
from detector_app.documents.archives import Allowance, members, open_member
from detector_app.documents.content import essay_text, no_text
from detector_app.documents.kinds import SUFFIXES
from detector_app.documents.limits import MAX_ARCHIVE_DEPTH, MAX_UNPACKED_ARCHIVE_BYTES
from detector_app.documents.opening import JsonLines, contents, disk_errors, open_file
from detector_app.documents.sheets import Columns, essay_rows
from detector_app.errors import AppError

__all__ = ["SUFFIXES", "Submission", "read_text", "submissions"]


@dataclass(frozen=True)
class Submission:
    """An essay's text, or why it could not be read.

    `id` is unique within a scan. `place` is the folder names and the file name below the path that the teacher gave,
    or the name of a file that was given itself. `student` is a sheet's student number and name.
    """

    id: str | int
    text: str | AppError
    place: tuple[str, ...] = ()
    student: str = ""


@dataclass(frozen=True)
class _File:
    """`below` is empty for a path that the teacher gave. `depth` counts the archives around it."""

    id: str
    name: str
    below: tuple[str, ...]
    allowance: Allowance
    columns: Columns | None = None
    depth: int = 0

    def submission(self, text: str | AppError, name: str | int | None = None, student: str = "") -> Submission:
        try:
            text = essay_text(text) if isinstance(text, str) else text
        except AppError as error:
            text = error
        if isinstance(text, AppError):
            text = AppError(text.code, text.detail)  # Without its traceback, which holds on to the file's bytes.
        place = tuple(unicodedata.normalize("NFC", _storable(part)) for part in self.below or (self.name,))
        return Submission(self.id if name is None else name, text, place, student)


def submissions(
    paths: Iterable[Path], cancel: CancelToken | None = None, columns: Mapping[Path, Columns] | None = None
) -> Iterator[Submission]:
    """A file that is reached twice is read once. An id that comes again becomes `id (2)`."""
    cancel = cancel or CancelToken()
    walk = _Walk(cancel, columns or {})
    taken: Counter[str] = Counter()
    for path in paths:
        for found in walk.given(path):
            cancel.check()
            name = base = _storable(str(found.id))
            while name in taken:
                taken[base] += 1
                name = f"{base} ({taken[base]})"
            taken[name] = 1
            yield found if name == str(found.id) else replace(found, id=name)


def read_text(path: Path, cancel: CancelToken | None = None) -> str:
    """One essay's text as read: offsets count code points in this. A picture zipped with the essay is passed over."""
    essays: list[str | AppError] = []
    for found in submissions([path], cancel):
        if isinstance(found.text, str) or found.text.code != "unsupported":
            essays.append(found.text)
        if len(essays) > 1:
            raise AppError("many_essays")
    text = essays[0] if essays else AppError("unsupported")
    if isinstance(text, AppError):
        raise text
    return text


class _Walk:
    def __init__(self, cancel: CancelToken, columns: Mapping[Path, Columns]) -> None:
        self._cancel, self._columns = cancel, columns
        self._seen: set[Path] = set()

    def given(self, path: Path) -> Iterator[Submission]:
        files = list(_files_at(path)) or [(path, AppError("empty_folder"))]
        for place, problem in files:
            if place.absolute() not in self._seen:
                self._seen.add(place.absolute())
                allowance = Allowance(MAX_UNPACKED_ARCHIVE_BYTES)
                file = _File(str(place), place.name, place.relative_to(path).parts, allowance, self._columns.get(place))
                yield from [file.submission(problem)] if problem else self._file(file, open_file(place))

    def _file(self, file: _File, opened: AbstractContextManager[IO[bytes]]) -> Iterator[Submission]:
        self._cancel.check()
        try:
            with opened as stream:
                match contents(stream, file.name, self._cancel):
                    case str(text):
                        yield file.submission(text)
                    case JsonLines(text):
                        yield from _records(file, text)
                    case ZipFile() as archive:
                        yield from self._archive(file, archive)
                    case list(tables):
                        for row in essay_rows(tables, file.columns):
                            yield file.submission(row.text, f"{file.id}:{row.label}".rstrip(":"), row.student)
        except AppError as error:
            yield file.submission(error)

    def _archive(self, file: _File, archive: ZipFile) -> Iterator[Submission]:
        if file.depth == MAX_ARCHIVE_DEPTH:
            raise AppError("too_large")
        file.allowance.spend(archive)
        wanted = [(parts, info) for parts, info in members(archive) if not any(map(_is_litter, parts))]
        if not wanted:
            raise AppError("empty_folder")
        for parts, info in wanted:
            name = "/".join((file.id, unicodedata.normalize("NFC", "/".join(parts))))
            member = _File(name, parts[-1], (*file.below, *parts), file.allowance, depth=file.depth + 1)
            yield from self._file(member, open_member(archive, info))


def _files_at(path: Path) -> Iterator[tuple[Path, AppError | None]]:
    """A folder that cannot be listed comes with the reason. Links to folders are not followed."""
    try:
        with disk_errors():
            if not path.is_dir():
                yield path, None
                return
            for entry in sorted(path.iterdir()):
                if not _is_litter(entry.name) and (entry.is_file() or (entry.is_dir() and not entry.is_symlink())):
                    yield from _files_at(entry)
    except AppError as error:
        yield path, error


def _is_litter(name: str) -> bool:
    """Hidden files, and what word processors, archivers and Windows leave behind."""
    return name.startswith((".", "~$", "~WR", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")


def _storable(name: str) -> str:
    """A name whose bytes are not in the system's encoding could be neither stored nor printed."""
    return name.encode(errors="replace").decode()


def _records(file: _File, text: str) -> Iterator[Submission]:
    if not text.strip():
        raise no_text()
    for number, line in enumerate(io.StringIO(text), 1):
        if line.strip():
            yield _record(file, line, f"{file.id}:{number}")


def _record(file: _File, line: str, position: str) -> Submission:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        record = None
    fields = {key.strip().lower(): value for key, value in record.items()} if isinstance(record, dict) else {}
    name, text = fields.get("id"), fields.get("text")
    return file.submission(
        text if isinstance(text, str) else AppError("bad_record", position),
        name if isinstance(name, str | int) else position,
    )

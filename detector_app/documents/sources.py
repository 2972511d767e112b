"""Finds the essays in files, folders, archives, sheets and JSON Lines."""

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
from detector_app.documents.content import essay_text
from detector_app.documents.folders import files_at, is_litter
from detector_app.documents.isolation import shared_reader
from detector_app.documents.json_lines import JsonLines
from detector_app.documents.limits import MAX_ARCHIVE_DEPTH, check_limit
from detector_app.documents.opening import contents, disk_errors, open_file
from detector_app.documents.sheets import Columns, essay_rows
from detector_app.errors import AppError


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
    shared_reader().rest()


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
        files = list(files_at(path, self._cancel)) or [(path, AppError("empty_folder"))]
        for place, problem in files:
            if place.absolute() not in self._seen:
                self._seen.add(place.absolute())
                file = _File(
                    str(place), place.name, place.relative_to(path).parts, Allowance(), self._columns.get(place)
                )
                yield from [file.submission(problem)] if problem else self._file(file, open_file(place))

    def _file(self, file: _File, opened: AbstractContextManager[IO[bytes]]) -> Iterator[Submission]:
        self._cancel.check()
        try:
            with disk_errors(), opened as stream:
                match contents(stream, file.name, self._cancel):
                    case str(text):
                        yield file.submission(text)
                    case JsonLines() as found:
                        file.allowance.spend_records(len(found.lines))
                        yield from (file.submission(text, name) for name, text in found.records(file.id))
                    case ZipFile() as archive:
                        yield from self._archive(file, archive)
                    case list(tables):
                        file.allowance.spend_records(sum(len(table.rows) for table in tables))
                        for row in essay_rows(tables, file.columns):
                            yield file.submission(row.text, f"{file.id}:{row.label}".rstrip(":"), row.student)
        except AppError as error:
            yield file.submission(error)

    def _archive(self, file: _File, archive: ZipFile) -> Iterator[Submission]:
        check_limit(file.depth + 1, MAX_ARCHIVE_DEPTH)
        file.allowance.spend(archive.infolist())
        wanted = [(parts, info) for parts, info in members(archive) if not any(map(is_litter, parts))]
        if not wanted:
            raise AppError("empty_folder")
        for parts, info in wanted:
            name = "/".join((file.id, unicodedata.normalize("NFC", "/".join(parts))))
            member = _File(name, parts[-1], (*file.below, *parts), file.allowance, depth=file.depth + 1)
            yield from self._file(member, open_member(archive, info))


def _storable(name: str) -> str:
    """A name whose bytes are not in the system's encoding could be neither stored nor printed."""
    return name.encode(errors="replace").decode()

"""Zip files. Members are read in memory, so a member's name is never a path to write to."""

import errno
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from detector_app.documents.limits import (
    MAX_ARCHIVE_DIRECTORY_BYTES,
    MAX_ARCHIVE_MEMBERS,
    MAX_RECORDS,
    MAX_UNPACKED_ARCHIVE_BYTES,
    check_limit,
)
from detector_app.errors import AppError

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass
class Allowance:
    """What may still be unpacked. An archive shares one with the archives inside it."""

    size: int = MAX_UNPACKED_ARCHIVE_BYTES
    members: int = MAX_ARCHIVE_MEMBERS
    records: int = MAX_RECORDS

    def spend(self, members: Sequence[ZipInfo]) -> None:
        """The declared sizes can be trusted: `zipfile` reads no further."""
        size = sum(info.file_size for info in members)
        check_limit(size, self.size)
        check_limit(len(members), self.members)
        self.size -= size
        self.members -= len(members)

    def spend_records(self, records: int) -> None:
        check_limit(records, self.records)
        self.records -= records


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError) as error:
        raise AppError("damaged") from error
    except OSError as error:
        if error.errno == errno.EINVAL:  # An offset outside the file. Any other is the disk's fault, not the student's.
            raise AppError("damaged") from error
        raise


def open_archive(stream: IO[bytes]) -> ZipFile:
    """`zipfile` loads a directory of any size, and has no public way to ask for the size first."""
    with _as_damage():
        if end := zipfile._EndRecData(stream):  # type: ignore[attr-defined]
            check_limit(end[zipfile._ECD_SIZE], MAX_ARCHIVE_DIRECTORY_BYTES)  # type: ignore[attr-defined]
        return ZipFile(stream)


@contextmanager
def open_member(archive: ZipFile, info: ZipInfo) -> Iterator[IO[bytes]]:
    if info.flag_bits & _ENCRYPTED:
        raise AppError("password")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # `zipfile` unpacks the others without a bound.
        raise AppError("unsupported")
    with _as_damage(), archive.open(info) as stream:
        yield stream


def markup(document: ZipFile) -> list[ZipInfo]:
    """A zipped document's parts without the pictures, which are most of a large one."""
    return [info for info in document.infolist() if info.filename.lower().endswith((".xml", ".rels", "mimetype"))]


def members(archive: ZipFile) -> list[tuple[tuple[str, ...], ZipInfo]]:
    """Each file's folder names and name, in order."""
    named = [(re.split(r"[/\\]", _name(info)), info) for info in archive.infolist()]
    files = [(tuple(part for part in parts if part.strip(".")), info) for parts, info in named if parts[-1].strip(".")]
    return sorted(files, key=lambda member: member[0])


def _name(info: ZipInfo) -> str:
    """macOS writes UTF-8 without saying so, and Korean Windows writes CP949."""
    if not info.flag_bits & _UTF8_NAME:
        for encoding in ("utf-8", "cp949"):
            with suppress(UnicodeError):
                return info.filename.encode("cp437").decode(encoding)
    return info.filename

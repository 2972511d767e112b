"""Zip files. Members are read in memory, so a member's name is never a path to write to."""

import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from detector_app.documents.limits import MAX_ARCHIVE_MEMBERS
from detector_app.errors import AppError

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


@dataclass
class Allowance:
    """What may still be unpacked. An archive shares one with the archives inside it."""

    size: int
    members: int = MAX_ARCHIVE_MEMBERS

    def spend(self, archive: ZipFile) -> None:
        """The declared sizes can be trusted: `zipfile` reads no further."""
        size, members = sum(info.file_size for info in archive.infolist()), len(archive.infolist())
        if size > self.size or members > self.members:
            raise AppError("too_large")
        self.size -= size
        self.members -= members


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError, OSError) as error:
        raise AppError("damaged") from error


def open_archive(stream: IO[bytes]) -> ZipFile:
    with _as_damage():
        return ZipFile(stream)


@contextmanager
def open_member(archive: ZipFile, info: ZipInfo) -> Iterator[IO[bytes]]:
    if info.flag_bits & _ENCRYPTED:
        raise AppError("password")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # `zipfile` unpacks the others without a bound.
        raise AppError("unsupported")
    with _as_damage(), archive.open(info) as stream:
        yield stream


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

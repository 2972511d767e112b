"""Opens one file, on disk or in an archive, as whatever it turns out to be."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from zipfile import ZipExtFile, ZipFile

from detector_app.cancel import CancelToken
from detector_app.documents.archives import Allowance, open_archive
from detector_app.documents.content import Table
from detector_app.documents.isolation import shared_reader
from detector_app.documents.kinds import HEAD_BYTES, Kind, kind_of, kind_of_zip
from detector_app.documents.limits import MAX_UNPACKED_DOCUMENT_BYTES
from detector_app.documents.plain import decode
from detector_app.documents.separated import read_separated
from detector_app.errors import AppError


@dataclass(frozen=True)
class JsonLines:
    text: str


@contextmanager
def disk_errors() -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise AppError("not_found") from error
    except OSError as error:
        raise AppError("unreadable") from error


@contextmanager
def open_file(path: Path) -> Iterator[IO[bytes]]:
    with disk_errors(), path.open("rb") as stream:
        yield stream


def contents(stream: IO[bytes], name: str, cancel: CancelToken) -> str | list[Table] | JsonLines | ZipFile:
    """An archive on disk is read from `stream` as it is used."""
    head = stream.read(HEAD_BYTES)
    kind = kind_of(head, name)
    if kind is Kind.ZIP:
        if isinstance(stream, ZipExtFile):  # Seeking in a member would unpack it again and again.
            stream = io.BytesIO(_whole(head, stream, kind))
        archive = open_archive(stream)
        kind = kind_of_zip(archive)
        if kind is Kind.ZIP:
            return archive
        Allowance(MAX_UNPACKED_DOCUMENT_BYTES).spend(archive)
        stream.seek(len(head))
    data = _whole(head, stream, kind)
    match kind:
        case Kind.TEXT:
            return decode(data)
        case Kind.JSONL:
            return JsonLines(decode(data))
        case Kind.CSV:
            return [read_separated(decode(data))]
        case _:
            return shared_reader().read(kind, data, cancel)


def _whole(head: bytes, rest: IO[bytes], kind: Kind) -> bytes:
    data = head + rest.read(kind.max_bytes)
    if len(data) > kind.max_bytes:
        raise AppError("too_large")
    return data

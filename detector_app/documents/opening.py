"""Opens one file, on disk or in an archive, as whatever it turns out to be."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZipExtFile, ZipFile

from detector_app.cancel import CancelToken
from detector_app.documents.archives import Allowance, markup, open_archive
from detector_app.documents.isolation import shared_reader
from detector_app.documents.json_lines import JsonLines
from detector_app.documents.kinds import HEAD_BYTES, Kind, kind_of, kind_of_zip
from detector_app.documents.limits import MAX_MARKUP_BYTES, check_limit
from detector_app.documents.plain import decode
from detector_app.documents.tables import Table
from detector_app.errors import AppError

_CHUNK_BYTES = 1 << 20


@contextmanager
def disk_errors() -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, NotADirectoryError) as error:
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
            stream = io.BytesIO(_whole(head, stream, kind, cancel))
        archive = open_archive(stream)
        kind = kind_of_zip(archive)
        if kind is Kind.ZIP:
            return archive
        Allowance(MAX_MARKUP_BYTES).spend(markup(archive))
        stream.seek(len(head))
    data = _whole(head, stream, kind, cancel)
    match kind:
        case Kind.TEXT:
            return decode(data)
        case Kind.JSONL:
            return JsonLines(decode(data))
        case _:
            return shared_reader().read(kind, data, cancel)


def _whole(head: bytes, rest: IO[bytes], kind: Kind, cancel: CancelToken) -> bytes:
    data = io.BytesIO()
    data.write(head)
    while data.write(rest.read(_CHUNK_BYTES)):
        cancel.check()
        check_limit(data.tell(), kind.max_bytes)
    return data.getvalue()

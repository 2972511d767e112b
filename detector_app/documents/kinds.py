"""Tells what a file is by its content. Its name only decides between kinds of plain text."""

import re
from enum import Enum, auto
from zipfile import ZipFile

from detector_app.documents.limits import MAX_DOCUMENT_BYTES, MAX_RECORDS_BYTES, MAX_TEXT_BYTES
from detector_app.errors import AppError

HEAD_BYTES = 1024


class Kind(Enum):
    TEXT = auto()
    CSV = auto()
    JSONL = auto()
    HTML = auto()
    HWPML = auto()
    RTF = auto()
    PDF = auto()
    COMPOUND = auto()  # HWP, DOC, and any locked Office file.
    ZIP = auto()
    HWPX = auto()
    DOCX = auto()
    ODT = auto()
    XLSX = auto()

    @property
    def max_bytes(self) -> int:
        limits = {Kind.TEXT: MAX_TEXT_BYTES, Kind.CSV: MAX_RECORDS_BYTES, Kind.JSONL: MAX_RECORDS_BYTES}
        return limits.get(self, MAX_DOCUMENT_BYTES)


SHEET_SUFFIXES = (".csv", ".tsv", ".xlsx")
_UNSIGNED = {
    **dict.fromkeys((".hwp", ".hwpx", ".docx", ".doc", ".odt", ".rtf", ".pdf", ".txt", ".md", ".zip"), Kind.TEXT),
    **dict.fromkeys((".html", ".htm"), Kind.HTML),
    **dict.fromkeys(SHEET_SUFFIXES, Kind.CSV),
    ".jsonl": Kind.JSONL,
}
"""What a file with this suffix is when it has no signature."""

SUFFIXES = tuple(_UNSIGNED)

_START = rb"(?:\xef\xbb\xbf)?\s*"
_SIGNATURES = (
    (rb"PK(?:\x03\x04|\x05\x06)", Kind.ZIP),
    (rb"\xd0\xcf\x11\xe0", Kind.COMPOUND),
    (_START + rb"%PDF-", Kind.PDF),
    (_START + rb"\{\\rtf", Kind.RTF),
    (_START + rb"<(?s:.*)<HWPML", Kind.HWPML),
    (_START + rb"(?i:(?:<[?!][^>]*>\s*)*<(?:!doctype html|html))", Kind.HTML),
    # HWP 3.0, other XML, web archives, photographs, and other archivers' files.
    (_START + rb"(?:HWP Document File|<\?xml|MIME-Version:)", None),
    (rb"\x89PNG|\xff\xd8\xff|GIF8|(?s:.{4})ftyphei|Rar!|7z\xbc\xaf|EGGA|ALZ\x01|\x1f\x8b", None),
)


def kind_of(head: bytes, name: str) -> Kind:
    """From a file's first bytes. What follows the dot in `J. Smith` or `과제.최종` is no suffix."""
    suffix = re.search(r"\.(?!\d+$)[a-z0-9]{1,7}$", name.lower())
    unsigned = _UNSIGNED.get(suffix[0]) if suffix else Kind.TEXT
    kind = next((kind for signature, kind in _SIGNATURES if re.match(signature, head)), unsigned)
    if kind is None:
        raise AppError("unsupported")
    return kind


def kind_of_zip(archive: ZipFile) -> Kind:
    names = set(archive.namelist())
    if "Contents/section0.xml" in names:
        return Kind.HWPX
    if {"mimetype", "content.xml"} <= names:
        return Kind.ODT
    if "[Content_Types].xml" in names:
        for folder, kind in (("word/", Kind.DOCX), ("xl/", Kind.XLSX)):
            if any(name.startswith(folder) for name in names):
                return kind
    if names & {"[Content_Types].xml", "mimetype", "Index/Document.iwa"}:  # Slides, e-books, Apple Pages.
        raise AppError("unsupported")
    return Kind.ZIP

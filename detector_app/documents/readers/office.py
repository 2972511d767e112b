"""DOCX, ODT and RTF."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import Literal
from zipfile import ZipFile

import anydoc
from lxml import etree

from detector_app.documents.content import Content
from detector_app.documents.plain import KOREAN_BYTES
from detector_app.documents.readers.package import parse_xml, xml_parts
from detector_app.errors import AppError

_RTF_MARK = re.compile(rb"\\\\|\\(deleted|striked?)(?![a-z])(\d*)")
_RTF_BYTE = rb"\\'[89a-fA-F][0-9a-fA-F]\r?\n?"
_RTF_BYTES = re.compile(_RTF_BYTE + b"(?:%s)*" % _RTF_BYTE)  # With `+`, `re` is slow to pass over pictures.


def read_docx(data: bytes) -> Content:
    return _read(_zipped(xml_parts(data)), "docx")


def read_odt(data: bytes) -> Content:
    parts = xml_parts(data)
    if b"opendocument.text" not in parts["mimetype"]:
        raise AppError("unsupported")
    body = parse_xml(parts["content.xml"])
    etree.strip_elements(body, "{*}annotation", with_tail=False)  # The library reads comments into the sentence.
    return _read(_zipped(parts | {"content.xml": etree.tostring(body)}), "odt")


def read_rtf(data: bytes) -> Content:
    """The library ignores the mark of a tracked deletion, so that becomes the only kind of strike-through."""

    def swapped(mark: re.Match[bytes]) -> bytes:
        return mark[0] if mark[1] is None else b"\\strike" + (mark[2] if mark[1] == b"deleted" else b"0")

    if not data.rstrip(b"\0\r\n ").endswith(b"}"):
        raise AppError("damaged")  # Cut short, which the library would not say.
    return _read(_with_true_code_page(_RTF_MARK.sub(swapped, data)), "rtf")


def _with_true_code_page(rtf: bytes) -> bytes:
    """Some writers declare Western text over Korean bytes."""
    runs = [bytes.fromhex(run.replace(b"\\'", b"").decode()) for run in _RTF_BYTES.findall(rtf)]
    if 2 * sum(len(run) for run in runs if KOREAN_BYTES.search(run)) <= sum(map(len, runs)):
        return rtf
    declared = rtf.replace(b"\\ansicpg1252", b"\\ansicpg949", 1)
    return declared.replace(b"\\fcharset0", b"\\fcharset129") if declared != rtf else rtf


def _zipped(parts: dict[str, bytes]) -> bytes:
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return packed.getvalue()


def _read(data: bytes, kind: Literal["docx", "odt", "rtf"]) -> Content:
    content = Content()

    def pieces(inlines: Iterable[anydoc.Inline]) -> Iterator[str]:
        for inline in inlines:
            content.pictures += inline.kind == "image"
            if inline.kind == "line_break":
                yield "\n"
            elif inline.kind == "text" and not (kind == "rtf" and inline.style and inline.style.strike):
                yield inline.text or ""
            yield from pieces(inline.content or ())

    def add(blocks: Iterable[anydoc.Block], quoted: bool) -> None:
        for block in blocks:
            code = block.text if block.kind == "code_block" else None  # Also the style of pasted plain text.
            content.add(code or "".join(pieces(block.content or ())), quoted)
            add(_inner(block), quoted or block.kind == "block_quote")

    try:
        add(anydoc.to_document(data, kind).blocks, False)
    except anydoc.ResourceLimitError as error:
        raise AppError("too_large") from error
    return content


def _inner(block: anydoc.Block) -> list[anydoc.Block]:
    if block.table:
        return [inner for row in block.table.grid for slot in row if slot.cell for inner in slot.cell.blocks]
    if block.list:
        return [inner for item in block.list.items for inner in item.blocks]
    return block.blocks or []

"""Microsoft's compound files, which hold HWP 5, Word 97 to 2003, and any locked Office document."""

import json
from typing import Any

import office_oxide
from hwpx.errors import Hwp5Error
from hwpx.hwp5.cfb import CompoundFile

from detector_app.documents.content import Content
from detector_app.documents.readers.hangul import read_hwp
from detector_app.errors import AppError

_QUOTATION_INDENT = 360  # Twips. The reader gives no style names, but a quotation is set in from both margins.
_CODES = {
    **dict.fromkeys(("hwp5-password", "hwp5-distribution", "hwp5-drm"), "password"),
    "hwp5-limit-exceeded": "too_large",
    "hwp5-version-unsupported": "unsupported",
}


def read_compound(data: bytes) -> Content:
    try:
        file = CompoundFile(data)
        if file.has_stream("FileHeader"):
            return read_hwp(data)
    except Hwp5Error as error:
        raise AppError(_CODES.get(error.code, "damaged")) from error
    if file.has_stream("WordDocument"):
        return _read_doc(data)
    raise AppError("password" if file.has_stream("EncryptedPackage") else "unsupported")


def _read_doc(data: bytes) -> Content:
    try:
        document = json.loads(office_oxide.Document.from_bytes(data, "doc").to_ir_json())
    except office_oxide.OfficeOxideError as error:
        raise AppError("password" if "encrypted" in str(error) else "damaged") from error
    content = Content()
    for section in document["sections"]:
        _add(section["elements"], content)
    return content


def _add(nodes: list[dict[str, Any]], content: Content) -> None:
    for node in nodes:
        kind = node.get("type")
        if kind in ("paragraph", "heading"):
            text = "".join("\n" if run["type"] == "line_break" else run.get("text", "") for run in node["content"])
            indent = min(node.get(f"indent_{side}_twips") or 0 for side in ("left", "right"))
            content.add(text, indent >= _QUOTATION_INDENT)
        elif kind == "image":
            content.pictures += 1
        elif kind not in ("footnote", "endnote"):
            for key in ("rows", "cells", "items", "content"):
                _add(node.get(key) or [], content)
            _add([node["nested"]] if node.get("nested") else [], content)

"""Documents that are a zip of XML parts."""

import io
from typing import Any
from zipfile import ZipFile

from lxml import etree

from detector_app.errors import AppError


def xml_parts(data: bytes) -> dict[str, bytes]:
    """Without the pictures, which are most of a large document."""
    with ZipFile(io.BytesIO(data)) as archive:
        names = [name for name in archive.namelist() if name.lower().endswith((".xml", ".rels", "mimetype"))]
        parts = {name: archive.read(name) for name in names}
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b"") or "encrypted-package" in archive.namelist():
        raise AppError("password")
    return parts


def parse_xml(data: bytes) -> Any:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True))

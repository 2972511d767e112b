"""Documents that are a zip of XML parts."""

import io
from typing import Any
from zipfile import ZipFile

from lxml import etree

from detector_app.documents.archives import markup, open_member
from detector_app.errors import AppError


def xml_parts(data: bytes) -> dict[str, bytes]:
    parts = {}
    with ZipFile(io.BytesIO(data)) as archive:
        for info in markup(archive):
            with open_member(archive, info) as stream:
                parts[info.filename] = stream.read(info.file_size)  # Given no size, it unpacks all before it checks.
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b"") or "encrypted-package" in archive.namelist():
        raise AppError("password")
    return parts


def parse_xml(data: bytes) -> Any:
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True, remove_comments=True))

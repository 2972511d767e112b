"""Hancom's formats: HWP 5, HWPX, and the HWPML that some systems hand out as `.hwp`."""

import re
from collections.abc import Iterable
from typing import Any

from detector_app.documents.content import Content
from detector_app.documents.readers.package import parse_xml, xml_parts

_SECTION = re.compile(r"Contents/section(\d+)\.xml")
_QUOTATION_STYLE = re.compile(r"(?i)인용|quot")
_LEFT_OUT = {"header", "footer", "footnote", "endnote", "hiddencomment", "memogroup", "masterpage", "fieldbegin"}
_SPACING = {"tab": " ", "nbspace": " ", "fwspace": " ", "linebreak": "\n", "hyphen": "-"}


def read_hwp(data: bytes) -> Content:
    """The steps of the library's `convert` that make the text: the whole would also unpack every picture."""
    from hwpx.hwp5.docinfo import decode_docinfo
    from hwpx.hwp5.header_xml import build_header
    from hwpx.hwp5.reader import read_hwp5
    from hwpx.hwp5.section_common import ConversionReport
    from hwpx.hwp5.section_xml import build_section

    file = read_hwp5(data)
    header = build_header(decode_docinfo(file.docinfo), len(file.sections))
    return _read(header, (build_section(section, ConversionReport()) for section in file.sections))


def read_hwpx(data: bytes) -> Content:
    parts = xml_parts(data)
    sections = sorted((int(match[1]), name) for name in parts if (match := _SECTION.fullmatch(name)))
    return _read(parts["Contents/header.xml"], (parts[name] for _, name in sections))


def read_hwpml(data: bytes) -> Content:
    walk = _Walk(set())
    for body in parse_xml(data).iterfind("BODY"):
        walk.visit(body, [])
    return walk.content


def _read(header: bytes, sections: Iterable[bytes]) -> Content:
    styles = parse_xml(header).iter("{*}style")
    walk = _Walk({style.get("id") for style in styles if _QUOTATION_STYLE.search(style.get("name", ""))})
    for section in sections:
        walk.visit(parse_xml(section), [])
    return walk.content


class _Walk:
    """Tracked deletions and the prompts of unfilled fields are not elements: they lie between two markers."""

    def __init__(self, quotation_styles: set[str]) -> None:
        self.content = Content()
        self._quotation_styles = quotation_styles
        self._deleted = False
        self._prompt: str | None = None

    def visit(self, element: Any, pieces: list[str]) -> None:
        """Adds the element's text to the `pieces` of the paragraph that it is in."""
        tag = str(element.tag).rpartition("}")[2].lower()
        self._note_marker(tag, element)
        if tag == "p":
            self._paragraph(element)
        elif tag in _SPACING:
            self._write(_SPACING[tag], pieces)
        elif tag not in _LEFT_OUT:
            is_text = tag in ("t", "char")
            self._write(element.text if is_text else None, pieces)
            for child in element:
                self.visit(child, pieces)
                self._write(child.tail if is_text else None, pieces)

    def _paragraph(self, element: Any) -> None:
        """A table or text box that is anchored in a sentence comes after that sentence's paragraph."""
        lines, pieces = self.content.lines, list[str]()
        start = len(lines)
        for child in element:
            self.visit(child, pieces)
        inner = lines[start:]
        del lines[start:]
        self.content.add("".join(pieces), element.get("styleIDRef") in self._quotation_styles)
        lines += inner

    def _note_marker(self, tag: str, element: Any) -> None:
        if tag in ("deletebegin", "deleteend"):
            self._deleted = tag == "deletebegin"
        elif tag in ("fieldbegin", "fieldend"):
            unfilled = element.get("type") == "CLICK_HERE" and element.get("dirty") != "1"
            self._prompt = element.findtext(".//*[@name='Direction']") if unfilled else None
        elif tag in ("pic", "picture"):
            self.content.pictures += 1

    def _write(self, text: str | None, pieces: list[str]) -> None:
        if text and not self._deleted and text != self._prompt:
            pieces.append(text)

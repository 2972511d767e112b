"""Sets a handout on A4 pages. Text is only ever laid out as text, so an essay's markup does nothing."""

import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import regex
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.reports.handout import Handout, Paragraph, Role
from detector_app.wording.evidence import Mark

_FAMILIES = ("Malgun Gothic", "Apple SD Gothic Neo", "NanumGothic", "Noto Sans CJK KR")
_INK, _SOFT_INK, _GREY = "#000000", "#3c434d", "#7d7d7d"
_TINTS = {Mark.FLAGGED: "#ffe3c7", Mark.ADDED: "#d6eaf8"}
"""Each comes with an underline, which survives a black-and-white printer."""
_DOTS_PER_POINT = 4
_MARGINS_MM = (20, 18, 20, 12)
_FOOTER_POINTS = 26
_LINE_HEIGHT = 1.55
_LINES_WITH_A_HEADING = 4

_Page = list[tuple[QTextLayout, int, float]]
"""Each line as its paragraph, its index there, and its distance from the top in points."""


@dataclass(frozen=True)
class _Style:
    """Its size and the space around it are in points."""

    size: float
    above: int
    below: int
    bold: bool = False
    colour: str = _INK


_STYLES = {
    Role.TITLE: _Style(13, 0, 4, bold=True),
    Role.VERDICT: _Style(17, 6, 4, bold=True),
    Role.HEADING: _Style(12, 12, 3, bold=True),
    Role.LABEL: _Style(10, 3, 0, bold=True),
    Role.BODY: _Style(10, 0, 3),
    Role.CAPTION: _Style(8.5, 0, 4, colour=_SOFT_INK),
    Role.ESSAY: _Style(10, 0, 2),
}


def render(handout: Handout, cancel: CancelToken) -> bytes:
    """Where there is no window, the first call starts Qt, and must be on the main thread."""
    if QGuiApplication.instance() is None:
        # Linux may have no display. On Windows, the offscreen platform has no fonts.
        QGuiApplication(["essaylens", *(("-platform", "offscreen") if sys.platform == "linux" else ())])
    text = "".join(text for paragraph in handout.paragraphs for text, _ in paragraph.runs)
    if regex.search(r"\p{Hangul}", text) and not QFontDatabase.families(QFontDatabase.WritingSystem.Korean):
        raise AppError("no_korean_font")
    if regex.search(r"\p{Thai}{20}", text) and not QFontDatabase.families(QFontDatabase.WritingSystem.Thai):
        raise AppError("no_thai_font")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(_printable(handout.title))
    writer.setCreator("EssayLens")
    writer.setResolution(72 * _DOTS_PER_POINT)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*_MARGINS_MM), QPageLayout.Unit.Millimeter)
    _paint(handout, writer, cancel)
    return bytes(buffer.data().data())


def _printable(text: str) -> str:
    """Composes Hangul, and drops the control characters that would show as boxes or reverse a line."""
    shown = regex.sub(r"[^\P{Cc}\t]|[\p{Cs}\p{Bidi_Control}\ufffc]", " ", text)
    return unicodedata.normalize("NFC", shown)


def _font(style: _Style) -> QFont:
    font = QFont()
    font.setFamilies(_FAMILIES)
    font.setPointSizeF(style.size)
    font.setBold(style.bold)
    return font


def _look(style: _Style, mark: Mark) -> QTextCharFormat:
    form = QTextCharFormat()
    form.setForeground(QColor(_GREY if mark in (Mark.MUTED, Mark.REMOVED) else style.colour))
    form.setFontStrikeOut(mark == Mark.REMOVED)
    if mark in _TINTS:
        form.setBackground(QColor(_TINTS[mark]))
        form.setFontUnderline(True)
    return form


def _blocks(paragraph: Paragraph) -> list[list[tuple[str, Mark]]]:
    """Its runs, parted where the text has a line break. Blank lines in a row become one."""
    blocks: list[list[tuple[str, Mark]]] = [[]]
    for text, mark in paragraph.runs:
        first, *others = regex.split(r"\r\n|[\n\r\v\f\u2029]", text)
        blocks[-1].append((first, mark))
        blocks += [[(other, mark)] for other in others]
    groups = groupby(blocks, lambda runs: any(text.strip() for text, _ in runs))
    return [runs for filled, group in groups for runs in (group if filled else [[]])]


def _layout(runs: list[tuple[str, Mark]], style: _Style, writer: QPdfWriter) -> QTextLayout:
    texts, ranges, start = [_printable(text) for text, _ in runs], [], 0
    for text, (_, mark) in zip(texts, runs, strict=True):
        part: Any = QTextLayout.FormatRange()  # PySide's stubs lack its fields.
        part.start, part.length, part.format = start, len(text.encode("utf-16-le")) // 2, _look(style, mark)
        ranges.append(part)
        start += part.length
    layout, wrapping = QTextLayout("".join(texts), _font(style), writer), QTextOption()
    wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    layout.setTextOption(wrapping)
    layout.setFormats(ranges)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(writer.width())
    layout.endLayout()
    return layout


def _pages(handout: Handout, writer: QPdfWriter, cancel: CancelToken) -> Iterator[_Page]:
    """QTextDocument cannot keep a heading with its text, and repeats lines as hidden text where a page ends."""
    page: _Page = []
    y, foot = 0.0, writer.height() / _DOTS_PER_POINT - _FOOTER_POINTS
    for paragraph in handout.paragraphs:
        style = _STYLES[paragraph.role]
        step = style.size * _LINE_HEIGHT
        y += style.above
        for runs in _blocks(paragraph):
            cancel.check()
            layout = _layout(runs, style, writer)
            for index in range(layout.lineCount()):
                if y + step * (_LINES_WITH_A_HEADING if style.bold else 1) > foot:
                    yield page
                    page, y = [], 0
                page.append((layout, index, y))
                y += step
            y += style.below
    yield page


def _paint(handout: Handout, writer: QPdfWriter, cancel: CancelToken) -> None:
    """The pages are laid out twice, first to count them, so that only one is held at a time."""
    count = sum(1 for _ in _pages(handout, writer, cancel))
    sheet, align = QRectF(0, 0, writer.width(), writer.height()), Qt.AlignmentFlag
    with QPainter(writer) as painter:
        painter.setFont(_font(_STYLES[Role.CAPTION]))
        painter.setPen(QColor(_SOFT_INK))
        for number, lines in enumerate(_pages(handout, writer, cancel), 1):
            if number > 1:
                writer.newPage()
            for layout, index, y in lines:
                layout.lineAt(index).draw(painter, QPointF(0, y * _DOTS_PER_POINT))
            painter.drawText(sheet, align.AlignBottom | align.AlignLeft, handout.footer)
            painter.drawText(sheet, align.AlignBottom | align.AlignRight, f"{number} / {count}")

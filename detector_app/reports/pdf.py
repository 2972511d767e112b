"""Sets a handout on A4 pages. Text is only ever inserted as text, so an essay's markup does nothing."""

import sys
import unicodedata
from dataclasses import dataclass

import regex
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
)

from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.reports.handout import Handout, Role
from detector_app.wording.evidence import Mark

_FAMILIES = ("Malgun Gothic", "Apple SD Gothic Neo", "NanumGothic", "Noto Sans CJK KR")
_INK, _SOFT_INK, _GREY = "#000000", "#3c434d", "#7d7d7d"
_TINTS = {Mark.FLAGGED: "#ffe3c7", Mark.ADDED: "#d6eaf8"}
"""Each comes with an underline, which survives a black-and-white printer."""
_DOTS_PER_INCH = 288
_MARGINS_MM = (20, 18, 20, 12)
_FOOTER_DOTS = 120


@dataclass(frozen=True)
class _Style:
    """`size` is in points, and the spaces in 96ths of an inch."""

    size: float
    above: int
    below: int
    bold: bool = False
    colour: str = _INK


_STYLES = {
    Role.TITLE: _Style(13, 0, 4, bold=True),
    Role.VERDICT: _Style(17, 12, 6, bold=True),
    Role.HEADING: _Style(12, 16, 4, bold=True),
    Role.LABEL: _Style(10, 5, 0, bold=True),
    Role.BODY: _Style(10, 0, 4),
    Role.CAPTION: _Style(8.5, 0, 5, colour=_SOFT_INK),
    Role.ESSAY: _Style(10, 0, 2),
}


def render(handout: Handout, cancel: CancelToken) -> bytes:
    """Where there is no window, the first call starts Qt, and must be on the main thread."""
    if QGuiApplication.instance() is None:
        # Linux may have no display. On Windows, the offscreen platform has no fonts.
        QGuiApplication(["essaylens", *(("-platform", "offscreen") if sys.platform == "linux" else ())])
    hangul = any(regex.search(r"\p{Hangul}", text) for paragraph in handout.paragraphs for text, _ in paragraph.runs)
    if hangul and not QFontDatabase.families(QFontDatabase.WritingSystem.Korean):
        raise AppError("no_korean_font")
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(_printable(handout.title))
    writer.setCreator("EssayLens")
    writer.setResolution(_DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*_MARGINS_MM), QPageLayout.Unit.Millimeter)
    _paint(_typeset(handout, writer), handout.footer, writer, cancel)
    return bytes(buffer.data().data())


def _printable(text: str) -> str:
    """Composes Hangul, and drops the control characters that would show as boxes or reverse a line."""
    shown = regex.sub(r"[^\P{Cc}\t\n\r]|[\p{Cs}\p{Bidi_Control}\ufffc\ufdd0\ufdd1]", " ", text)
    return unicodedata.normalize("NFC", shown)


def _font(style: _Style) -> QFont:
    font = QFont()
    font.setFamilies(_FAMILIES)
    font.setPointSizeF(style.size)
    font.setBold(style.bold)
    return font


def _look(style: _Style, mark: Mark) -> QTextCharFormat:
    """Always with a colour, or the window's dark theme would print white on white."""
    form = QTextCharFormat()
    form.setFont(_font(style))
    form.setForeground(QColor(_GREY if mark in (Mark.MUTED, Mark.REMOVED) else style.colour))
    form.setFontStrikeOut(mark == Mark.REMOVED)
    if mark in _TINTS:
        form.setBackground(QColor(_TINTS[mark]))
        form.setFontUnderline(True)
    return form


def _typeset(handout: Handout, writer: QPdfWriter) -> QTextDocument:
    document = QTextDocument(undoRedoEnabled=False, documentMargin=0)
    document.documentLayout().setPaintDevice(writer)
    cursor, headings = QTextCursor(document), []
    cursor.beginEditBlock()
    for paragraph in handout.paragraphs:
        style, block = _STYLES[paragraph.role], QTextBlockFormat()
        block.setTopMargin(style.above)
        block.setBottomMargin(style.below)
        block.setLineHeight(135, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
        if not cursor.atStart():
            cursor.insertBlock()
        cursor.setBlockFormat(block)
        if paragraph.role == Role.HEADING:
            headings.append(cursor.blockNumber())
        for text, mark in paragraph.runs:
            cursor.insertText(_printable(text), _look(style, mark))
    cursor.endEditBlock()
    document.setPageSize(QSizeF(writer.width(), writer.height() - _FOOTER_DOTS))
    for number in headings:
        _keep_off_the_foot(document, document.findBlockByNumber(number))
    return document


def _keep_off_the_foot(document: QTextDocument, heading: QTextBlock) -> None:
    """Qt has no "keep with next"."""
    height = document.pageSize().height()
    if document.documentLayout().blockBoundingRect(heading).top() % height > 0.9 * height:
        form = heading.blockFormat()
        form.setPageBreakPolicy(QTextBlockFormat.PageBreakFlag.PageBreak_AlwaysBefore)
        QTextCursor(heading).setBlockFormat(form)


def _paint(document: QTextDocument, footer: str, writer: QPdfWriter, cancel: CancelToken) -> None:
    page, count = QRectF(0, 0, writer.width(), document.pageSize().height()), document.pageCount()
    whole, align = page.adjusted(0, 0, 0, _FOOTER_DOTS), Qt.AlignmentFlag
    with QPainter(writer) as painter:
        for number in range(count):
            cancel.check()
            if number:
                writer.newPage()
            painter.save()
            painter.translate(0, -number * page.height())
            document.drawContents(painter, page.translated(0, number * page.height()))
            painter.restore()
            painter.setFont(_font(_STYLES[Role.CAPTION]))
            painter.setPen(QColor(_SOFT_INK))
            painter.drawText(whole, align.AlignBottom | align.AlignLeft, footer)
            painter.drawText(whole, align.AlignBottom | align.AlignRight, f"{number + 1} / {count}")

"""PDF: the lines of each page with their places, without running heads, page numbers and footnotes."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pypdfium2
from pypdfium2 import raw

from detector_app.documents.content import Content
from detector_app.documents.limits import MAX_CHARACTERS, check_limit
from detector_app.documents.readers.paragraphs import Line, commonest, paragraphs
from detector_app.documents.readers.wraps import joined
from detector_app.errors import AppError

_LINE = re.compile(r"[^\s\x02][^\r\n\x02]*\x02?")  # PDFium writes a hyphen that ends a line as \x02, with no break.
_FIRST_WORD = re.compile(r"[^\s-]*-?")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page|p\.)? ?(?:\d{1,4}|[ivx]{1,5})(?: ?(?:/|of) ?\d{1,4})? ?(?:쪽|페이지)?\W*")
_NOTE_MARK = re.compile(r"\d{1,3}\)?")
_CHANGE_OF_SCRIPT = re.compile("[!-~] [가-힣]|[가-힣] [!-~]")
_NOTHING = "\0"  # Holds a glyph's index; `Content` drops it.
_MARGIN_SHARE = 0.13
_MOST_GLYPHS = 1.2 * MAX_CHARACTERS  # With line ends, running heads and footnotes.


def read_pdf(data: bytes) -> Content:
    try:
        document = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise AppError("password" if locked else "damaged") from error
    content, pages, length = Content(), [], 0
    with document:
        for page in document:
            glyphs = page.get_textpage()
            check_limit(length := length + glyphs.count_chars(), _MOST_GLYPHS)
            pages.append(list(_lines(glyphs, page.get_height())))
            content.pictures += sum(1 for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            page.close()
    pages = _without_running_heads(pages)
    body_size = commonest((line for page in pages for line in page), lambda line: line.size)
    found = list(paragraphs([line for page in pages for line in _without_footnotes(page, body_size)]))
    for paragraph, text in zip(found, joined([paragraph.lines for paragraph in found]), strict=True):
        content.add(text, paragraph.quoted)
    return content


def _lines(glyphs: Any, height: float) -> Iterator[Line]:
    """Built from the glyphs, because plain extraction drops the space that ends a line."""
    text = "".join(chr(raw.FPDFText_GetUnicode(glyphs, index)) for index in range(glyphs.count_chars()))
    text = re.sub(r"(?<=\S) (?=\S)", lambda space: _meaning_of_space(glyphs, text, space.start()), text)
    for match in _LINE.finditer(text):
        first, last = match.start(), match.start() + len(match[0].rstrip()) - 1
        word_end = first + len(_FIRST_WORD.findall(match[0])[0]) - 1
        size, baseline = sorted(_type(glyphs, index) for index in (first, (first + last) // 2, last))[1]
        left, right, word_right = (
            glyphs.get_charbox(index, loose=True)[side] for index, side in ((first, 0), (last, 2), (word_end, 2))
        )
        marks = tuple(
            (mark.start(), mark.end())
            for mark in _NOTE_MARK.finditer(match[0])
            if _type(glyphs, first + mark.start())[0] < 0.85 * size
        )
        in_margin = not _MARGIN_SHARE < baseline / height < 1 - _MARGIN_SHARE
        yield Line(match[0].replace("\x02", "-"), left, right, baseline, size, word_right - left, in_margin, marks)


def _meaning_of_space(glyphs: Any, text: str, index: int) -> str:
    """PDFium makes up a space after some of Hancom's paragraphs, and in the thin gap that Word sets in `1970년`."""
    if not raw.FPDFText_IsGenerated(glyphs, index):
        return " "
    (size, before), (_, after) = _type(glyphs, index - 1), _type(glyphs, index + 1)
    if before - after > 0.9 * size:
        return "\n"
    around = text[index - 1 : index + 2]
    if _CHANGE_OF_SCRIPT.fullmatch(around):
        gap = glyphs.get_charbox(index + 1, loose=True)[0] - glyphs.get_charbox(index - 1, loose=True)[2]
        if gap < (0.27 if around[0].isdigit() else 0.24) * size:
            return _NOTHING
    return " "


def _type(glyphs: Any, index: int) -> tuple[float, float]:
    """A glyph's size in points, and its baseline."""
    matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(glyphs, index, matrix)
    raw.FPDFText_GetCharOrigin(glyphs, index, x, y)
    return round(raw.FPDFText_GetFontSize(glyphs, index) * abs(complex(matrix.c, matrix.d)), 1), y.value


def _without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """A running head comes again at the same height, but for its numbers."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"[\d\s]", "", line.text), round(line.baseline)

    def body(page: list[Line]) -> Iterator[Line]:
        edges = [extreme((line.baseline for line in page), default=0) for extreme in (min, max)]
        for line in page:
            is_number = line.baseline in edges and _PAGE_NUMBER.fullmatch(line.text)
            if not (line.in_margin and (is_number or counts[key(line)] >= max(2, len(pages) / 3))):
                yield line

    counts = Counter(found for page in pages for found in {key(line) for line in page if line.in_margin})
    return [list(body(page)) for page in pages]


def _without_footnotes(page: list[Line], body_size: float) -> list[Line]:
    """Footnotes are the small type below the text, from the first line that begins with a mark raised in the text."""
    small = 0.95 * body_size
    floor = min((line.baseline for line in page if line.size > small and not line.in_margin), default=0)
    raised = {line.text[start:end] for line in page if line.size > small for start, end in line.small_numbers}
    notes = {
        mark[0]: line.baseline
        for line in reversed(page)
        if line.baseline < floor and line.size <= small and (mark := _NOTE_MARK.match(line.text)) and mark[0] in raised
    }

    def unmarked(line: Line) -> Line:
        text = line.text
        for start, end in reversed(line.small_numbers):
            text = text[:start] + text[end:] if text[start:end] in notes else text
        return replace(line, text=text)

    top = max(notes.values(), default=float("-inf"))
    return [
        line for line in map(unmarked, page) if (line.size > small or line.baseline > top + 1) and line.text.strip()
    ]

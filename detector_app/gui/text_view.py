"""A caption over formatted text. Text is only ever inserted as text, so an essay's markup does nothing."""

from collections.abc import Iterable, Iterator
from itertools import islice

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QVBoxLayout, QWidget

from detector_app.engine.result import Result
from detector_app.gui.theme import colours
from detector_app.gui.widgets import label
from detector_app.text.spans import Span
from detector_app.wording.catalogue import Wording
from detector_app.wording.evidence import runs_of

Run = tuple[str, QTextCharFormat]

_RUNS_AT_ONCE = 1500
_LONGEST_PARAGRAPH = 10_000
"""In characters. Qt lays a paragraph out as a whole, so a longer one is broken between two marked words."""


def look(
    background: str | QColor = "",
    colour: str = "",
    underline: bool = False,
    struck: bool = False,
    bold: bool = False,
) -> QTextCharFormat:
    form = QTextCharFormat()
    if background != "":
        form.setBackground(QColor(background))
    if colour:
        form.setForeground(QColor(colour))
    form.setFontUnderline(underline)
    form.setFontStrikeOut(struck)
    form.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
    return form


def marked(text: str, marks: Iterable[tuple[Span, QTextCharFormat]]) -> Iterator[Run]:
    return runs_of(text, marks, look())


class TextView(QWidget):
    """An evidence tab. A subclass says what it has to show. A long text is filled in between the window's events."""

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self.say = say
        self.caption = label(role="muted")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        self.text.setTextInteractionFlags(
            Qt.TextInteractionFlag.TextSelectableByMouse | Qt.TextInteractionFlag.TextSelectableByKeyboard
        )
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.column = QVBoxLayout(self)
        self.column.addWidget(self.caption)
        self.column.addWidget(self.text, 1)
        self.column.addStretch()
        self.filling = QTimer(self)
        self.filling.timeout.connect(self._fill)
        self._shown: object = None
        self._runs: Iterator[Run] = iter(())

    def subject(self, result: Result) -> object:
        """All that the content depends on. While it stays the same, the reader keeps their place."""
        return result

    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        """The caption and the text."""
        raise NotImplementedError

    def show_result(self, result: Result) -> None:
        shown = (self.subject(result), colours())
        if shown == self._shown:
            return
        caption, runs = self.content(result)
        self._shown, self._runs = shown, iter(runs)
        self.caption.setText(caption)
        self.text.clear()
        self.filling.start()
        self._fill()
        self.text.setVisible(not self.text.document().isEmpty())
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

    def _fill(self) -> None:
        runs = list(islice(self._runs, _RUNS_AT_ONCE))
        cursor = QTextCursor(self.text.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for text, form in runs:
            cursor.insertText("\n" if text == " " and cursor.positionInBlock() > _LONGEST_PARAGRAPH else text, form)
        cursor.endEditBlock()
        if len(runs) < _RUNS_AT_ONCE:
            self.filling.stop()

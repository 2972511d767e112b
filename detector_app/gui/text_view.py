"""A caption over formatted text. Text is only ever inserted as text, so an essay's markup does nothing."""

from collections.abc import Iterable, Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QSizePolicy, QVBoxLayout, QWidget

from detector_app.engine.result import Result
from detector_app.gui.widgets import label
from detector_app.text.spans import Span
from detector_app.wording.catalogue import Wording
from detector_app.wording.evidence import runs_of

Run = tuple[str, QTextCharFormat]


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
    """An evidence tab. A subclass says what it has to show."""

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
        self._runs: list[Run] = []

    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        """The caption and the text."""
        raise NotImplementedError

    def show_result(self, result: Result) -> None:
        caption, content = self.content(result)
        self.caption.setText(caption)
        runs = list(content)
        if runs == self._runs:  # The reader keeps their place while the rest of the result arrives.
            return
        self._runs = runs
        self.text.clear()
        cursor = QTextCursor(self.text.document())
        cursor.beginEditBlock()
        for text, form in runs:
            cursor.insertText(text, form)
        cursor.endEditBlock()
        self.text.moveCursor(QTextCursor.MoveOperation.Start)

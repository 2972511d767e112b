"""Files that the teacher drops or picks."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from detector_app.documents.kinds import SHEET_SUFFIXES, SUFFIXES
from detector_app.documents.limits import MAX_CHARACTERS
from detector_app.errors import AppError
from detector_app.wording.catalogue import Wording


def files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def file_filter(say: Wording) -> str:
    return say("essay.filter", patterns=" ".join(f"*{suffix}" for suffix in SUFFIXES))


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEET_SUFFIXES


def is_class(paths: list[Path]) -> bool:
    return len(paths) > 1 or paths[0].is_dir() or is_sheet(paths[0]) or paths[0].suffix.lower() in (".zip", ".jsonl")


class Editor(QPlainTextEdit):
    """Hands dropped files on, where a plain editor would insert their names."""

    files_given = Signal(list)
    refused = Signal(object)

    def __init__(self, placeholder: str, lines: int = 0) -> None:
        super().__init__(placeholderText=placeholder, tabChangesFocus=True)
        if lines:
            self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 22)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(files_in(source)) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := files_in(source):
            self.files_given.emit(files)
            return
        text, cursor = source.text(), self.textCursor()
        kept = self.document().characterCount() - 1 - (cursor.selectionEnd() - cursor.selectionStart())
        if kept + len(text) > MAX_CHARACTERS:
            self.refused.emit(AppError("too_large", "pasted"))
        else:
            self.insertPlainText(text)  # Without any half of a surrogate pair, which Python would not count.
            self.ensureCursorVisible()

    def replace_all(self, text: str) -> None:
        """As one edit, so that Undo brings back what was there."""
        self.selectAll()
        self.insertPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.Start)

"""The left pane: the essay, its assignment, and the button that checks it."""

import tomllib
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QTextCursor
from PySide6.QtWidgets import QCheckBox, QFileDialog, QMenu, QPlainTextEdit, QPushButton, QVBoxLayout, QWidget

from detector_app.documents.sources import read_text
from detector_app.errors import AppError
from detector_app.gui.widgets import button, label, row
from detector_app.paths import resource
from detector_app.text.essay import MAX_CHARACTERS
from detector_app.text.spans import Span
from detector_app.wording.catalogue import Wording


def _files_in(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


class _Editor(QPlainTextEdit):
    """Hands dropped files on, where a plain editor would insert their names."""

    files_given = Signal(list)
    refused = Signal(object)

    def canInsertFromMimeData(self, source: QMimeData) -> bool:
        return bool(_files_in(source)) or super().canInsertFromMimeData(source)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if files := _files_in(source):
            self.files_given.emit(files)
        elif len(source.text()) > MAX_CHARACTERS:
            self.refused.emit(AppError("too_large"))
        else:
            super().insertFromMimeData(source)

    def replace_all(self, text: str) -> None:
        """As one edit, so that Undo brings back what was there."""
        self.selectAll()
        self.insertPlainText(text)
        self.moveCursor(QTextCursor.MoveOperation.Start)


class EssayPane(QWidget):
    edited = Signal()
    check_requested = Signal()
    failed = Signal(object)

    def __init__(self, say: Wording) -> None:
        super().__init__(acceptDrops=True)
        self._say = say
        self.editor = _Editor(placeholderText=say("essay.placeholder"), tabChangesFocus=True)
        self.editor.setAccessibleName(say("essay.title"))
        self.assignment = _Editor(placeholderText=say("essay.assignment_placeholder"), tabChangesFocus=True)
        self.assignment.setFixedHeight(self.fontMetrics().lineSpacing() * 2 + 22)
        for editor in (self.editor, self.assignment):
            editor.files_given.connect(self.open_files)
            editor.refused.connect(self.failed)
            editor.textChanged.connect(self._changed)
        self.use_endpoint = QCheckBox()
        self.check_button = button(say("essay.check"), self.check_requested.emit, primary=True)
        self.check_button.setEnabled(False)
        self.source = label(role="muted")
        self.source.hide()

        samples = QPushButton(say("essay.sample"))
        menu = QMenu(samples)
        for language in ("ko", "en"):
            menu.addAction(say(f"essay.sample_{language}"), partial(self.load_sample, language))
        samples.setMenu(menu)
        assignment_label = label(say("essay.assignment"), "muted")
        assignment_label.setBuddy(self.assignment)

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(
            row(label(say("essay.title"), "heading"), None, samples, button(say("essay.open"), self.browse))
        )
        layout.addWidget(self.source)
        layout.addWidget(self.editor, 1)
        layout.addWidget(assignment_label)
        layout.addWidget(self.assignment)
        layout.addLayout(row(self.use_endpoint, None, self.check_button))

    def content(self) -> tuple[str, str]:
        """The essay and the assignment."""
        return self.editor.toPlainText(), self.assignment.toPlainText().strip()

    def browse(self) -> None:
        if name := QFileDialog.getOpenFileName(self, filter=self._say("essay.filter"))[0]:
            self.open_files([Path(name)])

    def open_files(self, paths: list[Path]) -> None:
        try:
            if len(paths) > 1:
                raise AppError("one_file")
            self._load(read_text(paths[0]), paths[0].name)
        except AppError as error:
            self.failed.emit(error)

    def load_sample(self, language: str) -> None:
        sample = tomllib.loads(resource("samples", "samples.toml").read_text("utf-8"))[language]
        self.assignment.replace_all(sample["assignment"])
        self._load(sample["text"], self._say("essay.sample_loaded"))

    def select(self, span: Span) -> None:
        text, cursor = self.editor.toPlainText(), self.editor.textCursor()
        # Qt counts UTF-16 units.
        start, end = (len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2 for offset in (span.start, span.end))
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        self.editor.setTextCursor(cursor)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(_files_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.open_files(_files_in(event.mimeData()))

    def _load(self, text: str, source: str) -> None:
        self.editor.replace_all(text)
        self.source.setText(source)
        self.source.show()

    def _changed(self) -> None:
        if self.sender() is self.editor:
            self.source.hide()
        self.check_button.setEnabled(not self.editor.document().isEmpty())
        self.edited.emit()

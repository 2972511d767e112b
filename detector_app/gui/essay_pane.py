"""The left pane: the essay, its assignment, and the button that checks it."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton, QVBoxLayout, QWidget

from detector_app.documents.sources import read_text
from detector_app.errors import AppError
from detector_app.gui.endpoint_box import EndpointBox
from detector_app.gui.files import Editor, file_filter, is_class
from detector_app.gui.widgets import button, label, row, set_or_hide
from detector_app.gui.worker import Worker
from detector_app.samples import LANGUAGES, sample_essay
from detector_app.text.spans import Span
from detector_app.wording.catalogue import Wording


class EssayPane(QWidget):
    edited = Signal()
    check_requested = Signal()
    class_given = Signal(list)
    failed = Signal(object)

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say, self._opening, self._sample_assignment = say, Path(), ""
        self.worker = Worker()
        self.worker.updated.connect(self._opened)
        self.worker.failed.connect(self._not_opened)
        self.editor = Editor(say("essay.placeholder"))
        self.editor.setAccessibleName(say("essay.title"))
        self.assignment = Editor(say("essay.assignment_placeholder"), lines=2)
        for editor in (self.editor, self.assignment):
            editor.files_given.connect(self.take_files)
            editor.refused.connect(self.failed)
            editor.textChanged.connect(self._changed)
        self.use_endpoint = EndpointBox(say)
        self.check_button = button(say("essay.check"), self.check_requested.emit, primary=True)
        self.check_button.setEnabled(False)
        self.source = label(role="muted")
        self.source.hide()

        samples = QPushButton(say("essay.sample"))
        menu = QMenu(samples)
        for language in LANGUAGES:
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
        if name := QFileDialog.getOpenFileName(self, filter=file_filter(self._say))[0]:
            self.open_file(Path(name))

    def take_files(self, paths: list[Path]) -> None:
        if is_class(paths):
            self.class_given.emit(paths)
        else:
            self.open_file(paths[0])

    def open_file(self, path: Path) -> None:
        self._opening = path
        set_or_hide(self.source, self._say("essay.opening", name=path.name))
        self.worker.start(lambda cancel, post: post(read_text(path, cancel)))

    def load_sample(self, language: str) -> None:
        self.worker.cancel()
        sample = sample_essay(language)
        self._load(sample.text, self._say("essay.sample_loaded"))
        self.assignment.replace_all(sample.assignment)
        self._sample_assignment = sample.assignment

    def select(self, span: Span) -> None:
        text, cursor = self.editor.toPlainText(), self.editor.textCursor()
        # Qt counts UTF-16 units.
        start, end = (len(text[:offset].encode("utf-16-le", "surrogatepass")) // 2 for offset in (span.start, span.end))
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        self.editor.setTextCursor(cursor)

    def _opened(self, text: str) -> None:
        self._load(text, self._opening.name)

    def _not_opened(self, error: Exception) -> None:
        self.source.hide()
        if isinstance(error, AppError) and error.code == "many_essays":
            self.class_given.emit([self._opening])
        else:
            self.failed.emit(error)

    def _load(self, text: str, source: str) -> None:
        self.editor.replace_all(text)
        set_or_hide(self.source, source)

    def _changed(self) -> None:
        if self.sender() is self.editor:
            self.source.hide()
            if self._sample_assignment and self.assignment.toPlainText() == self._sample_assignment:
                self.assignment.replace_all("")  # It is not what the teacher's own students were asked.
            self._sample_assignment = ""
        self.check_button.setEnabled(not self.editor.document().isEmpty())
        self.edited.emit()

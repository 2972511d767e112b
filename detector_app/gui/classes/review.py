"""The teacher's note and reviewed mark, and saving them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from detector_app.cancel import CancelToken
from detector_app.gui.classes.table_model import ClassTable
from detector_app.gui.files import Editor
from detector_app.gui.widgets import label, name_label, row, set_or_hide
from detector_app.gui.worker import Post, Worker
from detector_app.reports.summary import student_label
from detector_app.scans.model import Row
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words

_SAVE_AFTER_MS = 400
_RETRY_AFTER_MS = 3000
_PATIENCE_MS = 800


class Review(QWidget):
    """Saves soon after each change, off the window's thread. What cannot be saved is kept, and tried again."""

    def __init__(self, say: Wording, table: ClassTable, store: Store) -> None:
        super().__init__()
        self._say, self._table, self._store = say, table, store
        self._key: int | None = None
        self._unsaved: dict[int, Row] = {}
        self._waiting: Callable[[bool], None] | None = None
        self.worker = Worker()
        self._timer, self._patience = QTimer(self, singleShot=True), QTimer(self, singleShot=True)
        self.note, self.reviewed = Editor(say("review.placeholder"), lines=2), QCheckBox(say("review.reviewed"))
        self.problem, self._student = label(role="banner"), name_label("heading")
        caption = label(say("review.note"), "muted", wrap=False)
        caption.setBuddy(self.note)
        heading = row(caption, self._student, self.reviewed)
        heading.setStretch(1, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(heading)
        layout.addWidget(self.note)
        layout.addWidget(self.problem)
        self.problem.hide()
        self.note.textChanged.connect(self._edited)
        self.reviewed.clicked.connect(self._edited)
        table.annotated.connect(self._annotated)
        self._timer.timeout.connect(self._save)
        self._patience.timeout.connect(self._answer)
        self.worker.updated.connect(self._saved)
        self.worker.failed.connect(self._failed)
        self.show_row(None)

    def show_row(self, shown: Row | None) -> None:
        key = shown.key if shown else None
        if key != self._key:
            self._key = key
            with QSignalBlocker(self.note):
                self.note.setPlainText(shown.note if shown else "")
        self._student.setText(student_label(shown.source) if shown else "")
        self.reviewed.setChecked(bool(shown and shown.reviewed))
        self.note.setEnabled(shown is not None)
        self.reviewed.setEnabled(shown is not None)

    def once_saved(self, then: Callable[[bool], None]) -> None:
        """`then` hears within a second whether all is saved."""
        self._waiting = then
        self._patience.start(_PATIENCE_MS)
        self._save()

    def discard(self) -> None:
        self.worker.cancel()
        self._unsaved.clear()
        set_or_hide(self.problem, "")

    def _edited(self) -> None:
        if shown := self._table.row(self._key):
            self._table.annotate(replace(shown, note=self.note.toPlainText(), reviewed=self.reviewed.isChecked()))

    def _annotated(self, changed: Row) -> None:
        self._unsaved[changed.key] = changed
        if not self._timer.isActive():
            self._timer.start(_SAVE_AFTER_MS)

    def _save(self) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            self._store.set_note(changed.key, changed.note)
            self._store.set_reviewed(changed.key, changed.reviewed)
            post(changed)

        if not self._unsaved:
            set_or_hide(self.problem, "")
            self._answer()
        elif not self.worker.busy:
            changed = next(iter(self._unsaved.values()))
            self.worker.start(job)

    def _saved(self, changed: Row) -> None:
        self.worker.cancel()  # That was the job's last word.
        if self._unsaved[changed.key] is changed:
            del self._unsaved[changed.key]
        self._save()

    def _failed(self, error: Exception) -> None:
        set_or_hide(self.problem, self._say("review.not_saved", message=failure_words(self._say, error)))
        self._timer.start(_RETRY_AFTER_MS)
        self._answer()

    def _answer(self) -> None:
        then, self._waiting = self._waiting, None
        if then:
            then(not self._unsaved)

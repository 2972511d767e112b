"""The teacher's note and reviewed mark, and saving them."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, QTimer
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from detector_app.errors import AppError
from detector_app.gui.classes.table_model import ClassTable
from detector_app.gui.files import Editor
from detector_app.gui.widgets import label, name_label, row, set_or_hide
from detector_app.reports.summary import student_label
from detector_app.scans.model import Row
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording

_SAVE_AFTER_MS = 400


class Review(QWidget):
    """Saves soon after each change. What cannot be saved is kept, and tried again with the next."""

    def __init__(self, say: Wording, table: ClassTable, store: Store) -> None:
        super().__init__()
        self._say, self._table, self._store = say, table, store
        self._key: int | None = None
        self._unsaved: dict[int, Row] = {}
        self._timer = QTimer(self, singleShot=True, interval=_SAVE_AFTER_MS)
        self._timer.timeout.connect(self.save)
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

    def save(self) -> bool:
        """Whether all is saved."""
        self._timer.stop()
        problem = ""
        try:
            for key, changed in list(self._unsaved.items()):
                self._store.set_note(key, changed.note)
                self._store.set_reviewed(key, changed.reviewed)
                del self._unsaved[key]
        except AppError as error:
            problem = self._say("review.not_saved", message=self._say.error(error))
        set_or_hide(self.problem, problem)
        return not problem

    def discard(self) -> None:
        self._unsaved.clear()
        self.problem.hide()

    def _edited(self) -> None:
        if shown := self._table.row(self._key):
            self._table.annotate(replace(shown, note=self.note.toPlainText(), reviewed=self.reviewed.isChecked()))

    def _annotated(self, changed: Row) -> None:
        self._unsaved[changed.key] = changed
        if not self._timer.isActive():
            self._timer.start()

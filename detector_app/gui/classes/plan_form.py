"""What to check: the files, a sheet's columns, the assignment, and whether to ask an endpoint."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFileDialog, QFrame, QVBoxLayout

from detector_app.gui.classes.columns_form import ColumnsForm
from detector_app.gui.classes.words import paths_name
from detector_app.gui.endpoint_box import EndpointBox
from detector_app.gui.files import Editor, file_filter, is_sheet
from detector_app.gui.widgets import button, label, name_label, row, tooltip
from detector_app.scans.model import Plan
from detector_app.wording.catalogue import Wording


class PlanForm(QFrame):
    start_wanted = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self.setObjectName("card")
        self._say = say
        self._paths: list[Path] = []
        self.heading = label(say("plan.title"), "heading")
        self.source, self._place = name_label("title"), name_label("muted")
        self.columns, self.use_endpoint = ColumnsForm(say), EndpointBox(say)
        self.assignment = Editor(say("essay.assignment_placeholder"), lines=4)
        self.start_button = button(say("plan.start"), self.start_wanted.emit, primary=True)
        self.folder_button = button(say("plan.folder"), self._pick_folder)
        assignment_label = label(say("essay.assignment"), "heading")
        assignment_label.setBuddy(self.assignment)

        target = QFrame()
        target.setObjectName("target")
        inside = QVBoxLayout(target)
        inside.addStretch()
        for part in (self.source, self._place):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
            inside.addWidget(part)
        inside.addSpacing(8)
        inside.addLayout(row(None, self.folder_button, button(say("plan.files"), self._pick_files), None))
        inside.addStretch()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        layout.addWidget(self.heading)
        layout.addWidget(target, 1)
        layout.addWidget(label(say("plan.formats"), "muted"))
        layout.addWidget(self.columns)
        layout.addSpacing(8)
        for one in (assignment_label, self.assignment):
            layout.addWidget(one)
        layout.addSpacing(8)
        layout.addWidget(self.use_endpoint)
        layout.addWidget(label(say("plan.private"), "muted"))
        layout.addLayout(row(None, self.start_button))
        self.assignment.files_given.connect(self.take_files)
        self.columns.worker.busy_changed.connect(self._show_ready)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.start_button.click)
        self.take_files([])

    def plan(self) -> Plan:
        return Plan(tuple(self._paths), self.assignment.toPlainText().strip(), self.columns.chosen())

    def take_files(self, paths: list[Path]) -> None:
        self._paths = paths
        self.source.setText(paths_name(self._say, paths) if paths else self._say("plan.drop"))
        self._place.setText(str(paths[0].parent) if paths else self._say("plan.drop_more"))
        self.source.setToolTip(tooltip(*(path.name for path in paths[:20])))
        self.columns.propose([path for path in paths if is_sheet(path)])
        self._show_ready()

    def _show_ready(self) -> None:
        self.start_button.setEnabled(bool(self._paths) and not self.columns.worker.busy)
        if not self.assignment.hasFocus():
            (self.start_button if self.start_button.isEnabled() else self.folder_button).setFocus()

    def _pick_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self):
            self.take_files([Path(name)])

    def _pick_files(self) -> None:
        if names := QFileDialog.getOpenFileNames(self, filter=file_filter(self._say))[0]:
            self.take_files([Path(name) for name in names])

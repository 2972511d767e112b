"""The top of a scan's page: its name, its progress, and what can be done next."""

from typing import Literal

from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from detector_app.gui.endpoint_box import EndpointBox
from detector_app.gui.widgets import label, name_label, show_progress
from detector_app.wording.catalogue import Wording

Activity = Literal["idle", "loading", "scanning", "exporting"]


class RunBar(QWidget):
    def __init__(self, say: Wording, export: QPushButton) -> None:
        super().__init__()
        self._say, self.export = say, export
        self.back, self.pause, self.cancel, self.check = (
            QPushButton(say(key), autoDefault=False)
            for key in ("classes.back", "classes.pause", "essay.cancel", "classes.rescan")
        )
        self.pause.setCheckable(True)
        self.check.setToolTip(say("classes.check_help"))
        self.title, self.status = name_label("title"), label(role="muted", wrap=False)
        self.use_endpoint, self._bar = EndpointBox(say), QProgressBar(textVisible=False)
        self._bar.setFixedWidth(160)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(12)
        busy, idle = (self.status, self._bar, self.pause, self.cancel), (self.use_endpoint, self.check, export)
        for part in (self.back, self.title, *busy, *idle):
            layout.addWidget(part, part is self.title)
        self.pause.toggled.connect(self._paused)
        self._progress = ""

    def show_activity(self, activity: Activity, finished: bool) -> None:
        idle = activity == "idle"
        self.pause.setChecked(False)
        self.show_progress("" if idle and finished else self._say(f"progress.{activity}"), 0, 0)
        self._bar.setVisible(not idle)
        self.pause.setVisible(activity == "scanning")
        self.cancel.setVisible(activity in ("scanning", "exporting"))
        self.back.setEnabled(activity in ("idle", "loading"))
        self.check.setText(self._say("classes.rescan" if finished else "classes.resume"))
        for part in (self.use_endpoint, self.check, self.export):
            part.setVisible(idle)

    def show_progress(self, words: str, done: int, total: int) -> None:
        self._progress = words
        show_progress(self._bar, done, total)
        self._paused(self.pause.isChecked())

    def _paused(self, paused: bool) -> None:
        self.pause.setText(self._say("classes.go_on" if paused else "classes.pause"))
        self.status.setText(self._say("progress.paused") if paused else self._progress)

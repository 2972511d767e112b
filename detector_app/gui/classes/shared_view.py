"""The text that most files share, shown once."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPlainTextEdit, QVBoxLayout, QWidget

from detector_app.gui.widgets import button, label, row
from detector_app.reports.summary import shared_heading
from detector_app.scans.model import Scan
from detector_app.wording.catalogue import Wording


class SharedView(QWidget):
    switch_wanted = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self.caption, self.switch = label(), button("", self.switch_wanted.emit)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        layout = QVBoxLayout(self)
        layout.addWidget(self.caption)
        layout.addWidget(self.text, 1)
        layout.addLayout(row(None, self.switch))

    def show_scan(self, scan: Scan) -> None:
        kept = scan.plan.keep_shared
        self.caption.setText(self._say("shared.kept" if kept else "shared.left_out"))
        self.switch.setText(self._say("shared.leave_out" if kept else "shared.put_back"))
        self.text.setAccessibleName(shared_heading(self._say, scan.plan))
        self.text.setPlainText("\n".join(scan.shared))

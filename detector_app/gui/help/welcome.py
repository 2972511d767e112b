"""What the app can and cannot tell. It fills the result's place until the first check."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QVBoxLayout

from detector_app.gui.widgets import button, label, row
from detector_app.wording.catalogue import Wording


class Welcome(QFrame):
    essay_wanted = Signal()
    class_wanted = Signal()
    guide_wanted = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self.setObjectName("card")
        self.essay_button = button(say("welcome.essay"), self.essay_wanted.emit, primary=True)
        self.class_button = button(say("welcome.class"), self.class_wanted.emit)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(28, 24, 28, 24)
        layout.setSpacing(8)
        layout.addWidget(label(say("welcome.title"), "title"))
        for part, count in (("can", 2), ("cannot", 3)):
            layout.addSpacing(10)
            layout.addWidget(label(say(f"welcome.{part}"), "heading"))
            for number in range(1, count + 1):
                bullet = label("•", wrap=False)
                line = row(bullet, label(say(f"welcome.{part}_{number}")))
                line.setAlignment(bullet, Qt.AlignmentFlag.AlignTop)
                line.setStretch(1, 1)
                layout.addLayout(line)
        layout.addSpacing(10)
        layout.addWidget(label(say("welcome.private"), "banner"))
        layout.addSpacing(10)
        guide = button(say("help.guide_title"), self.guide_wanted.emit)
        layout.addLayout(row(self.essay_button, self.class_button, guide, None))
        layout.addWidget(label(say("welcome.samples"), "muted"))
        layout.addStretch()

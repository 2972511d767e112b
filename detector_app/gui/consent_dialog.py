"""Shows what will be sent, and where, before anything is."""

from collections.abc import Sequence

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from detector_app.gui.widgets import button, label, row
from detector_app.llm.outgoing import Outgoing
from detector_app.wording.catalogue import Wording

SEND, LOCAL_ONLY = 1, 2


class ConsentDialog(QDialog):
    """Finishes with `SEND`, `LOCAL_ONLY`, or 0 for Cancel. Enter does not send."""

    def __init__(self, parent: QWidget, say: Wording, destination: str, essays: Sequence[Outgoing]) -> None:
        super().__init__(parent)
        self.setWindowTitle(say("consent.title"))
        self.destination = label(destination, "heading")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        assignments = dict.fromkeys(essay.assignment for essay in essays if essay.assignment)
        parts = [f"{say('reference.given')}: {assignment}" for assignment in assignments]
        for number, essay in enumerate(essays, 1):
            parts += [say("consent.essay", number=number, count=len(essays))] if len(essays) > 1 else []
            parts += essay.passages
        self.text.setPlainText("\n\n".join(parts))
        self.send = button(say("consent.send"), lambda: self.done(SEND), primary=True)
        self.local_only = button(say("consent.local_only"), lambda: self.done(LOCAL_ONLY))
        layout = QVBoxLayout(self)
        for part in (self.destination, label(say("consent.masking"), "muted"), self.text):
            layout.addWidget(part)
        layout.addLayout(row(button(say("essay.cancel"), self.reject), None, self.local_only, self.send))
        self.resize(680, 500)

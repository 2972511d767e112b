"""Shows what will be sent, and where, before anything is."""

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from detector_app.gui.widgets import button, label, row
from detector_app.llm.endpoint import Endpoint
from detector_app.llm.outgoing import Outgoing
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import destination_words

SEND, LOCAL_ONLY = 1, 2


class ConsentDialog(QDialog):
    """Finishes with `SEND`, `LOCAL_ONLY`, or 0 for Cancel. Enter does not send."""

    def __init__(self, parent: QWidget, say: Wording, endpoint: Endpoint, outgoing: Outgoing) -> None:
        super().__init__(parent)
        self.setWindowTitle(say("consent.title"))
        self.destination = label(destination_words(say, endpoint, outgoing), "heading")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        assignment = [f"{say('reference.given')}: {outgoing.assignment}"] if outgoing.assignment else []
        self.text.setPlainText("\n\n".join([*assignment, *outgoing.passages]))
        self.send = button(say("consent.send"), lambda: self.done(SEND), primary=True)
        self.local_only = button(say("consent.local_only"), lambda: self.done(LOCAL_ONLY))
        layout = QVBoxLayout(self)
        for part in (self.destination, label(say("consent.masking"), "muted"), self.text):
            layout.addWidget(part)
        layout.addLayout(row(button(say("essay.cancel"), self.reject), None, self.local_only, self.send))
        self.resize(680, 500)

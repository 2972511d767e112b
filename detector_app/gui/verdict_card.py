"""The verdict in a sentence, with its error rate and the next step."""

from PySide6.QtWidgets import QFrame, QVBoxLayout

from detector_app.engine.result import Result
from detector_app.gui.widgets import label, set_or_hide
from detector_app.verdict.decide import Outcome
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import VerdictWords, verdict_words


class VerdictCard(QFrame):
    def __init__(self, say: Wording) -> None:
        super().__init__()
        self.setObjectName("card")
        self._say = say
        self.headline, self.meaning, self.error_rate = label(role="title"), label(), label()
        self.next_step, self.notes = label(role="heading"), label(role="banner")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 10, 14, 10)
        layout.setSpacing(4)
        for part in (self.headline, self.meaning, self.error_rate, self.next_step, self.notes):
            layout.addWidget(part)

    def show_result(self, result: Result | None) -> None:
        say = self._say
        words = (
            verdict_words(say, result)
            if result
            else VerdictWords(say("result.checking"), say("result.coming"), "", "", ())
        )
        self.headline.setProperty(
            "role", "alert" if result and result.verdict.outcome == Outcome.LIKELY_AI else "title"
        )
        self.headline.style().polish(self.headline)
        self.headline.setText(words.headline)
        self.meaning.setText(words.meaning)
        set_or_hide(self.error_rate, words.error_rate)
        set_or_hide(self.next_step, words.next_step)
        set_or_hide(self.notes, "\n".join(words.notes))

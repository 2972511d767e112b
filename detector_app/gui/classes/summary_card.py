"""A class in a few sentences."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QVBoxLayout

from detector_app.errors import AppError
from detector_app.gui.classes.words import STATES, state_of
from detector_app.gui.widgets import label, set_or_hide
from detector_app.reports.summary import chance_words
from detector_app.scans.model import Row
from detector_app.scans.summary import summarise
from detector_app.verdict.decide import Outcome
from detector_app.wording.catalogue import Wording


class SummaryCard(QFrame):
    def __init__(self, say: Wording) -> None:
        super().__init__()
        self.setObjectName("card")
        self._say = say
        self.headline, self.counts, self.chance = label(role="title"), label(), label(role="muted")
        self.notes = label(role="banner")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 10, 14, 10)
        layout.setSpacing(4)
        for part in (self.headline, self.counts, self.chance, self.notes):
            layout.addWidget(part)

    def show_rows(self, rows: Sequence[Row]) -> None:
        say, summary = self._say, summarise(rows)
        flagged = summary.counts[Outcome.LIKELY_AI]
        assessed = sum(summary.counts.values()) - summary.counts[Outcome.NOT_ASSESSED]
        key = "some" if flagged else "none" if assessed else "nothing"
        headline = say(f"overview.{key}", count=flagged, total=assessed)
        self.headline.setText(say("overview.so_far", headline=headline) if assessed and summary.waiting else headline)
        counts = Counter(map(state_of, rows))
        parts = (say(f"tally.{state}", count=counts[state]).replace(" ", "\xa0") for state in STATES if counts[state])
        set_or_hide(self.counts, "  ·  ".join(parts))
        set_or_hide(self.chance, chance_words(say, summary))
        errors = [row.finding.endpoint_error for row in rows if row.finding and row.finding.endpoint_error]
        note = say("overview.endpoint", count=len(errors), message=say.error(AppError(errors[-1]))) if errors else ""
        set_or_hide(self.notes, note)

"""Every word's deletion drop, as a heat map on the text."""

from collections.abc import Iterable
from functools import cache

from PySide6.QtGui import QColor, QTextCharFormat
from PySide6.QtWidgets import QFrame

from detector_app.engine.result import Result
from detector_app.gui.text_view import Run, TextView, look
from detector_app.gui.theme import colours
from detector_app.gui.widgets import label, row
from detector_app.wording.catalogue import Wording
from detector_app.wording.evidence import runs_in_order

_HOTTEST = 25.0
"""In nats. The scale is fixed, so that a colour means the same in every essay."""


class DropsView(TextView):
    def __init__(self, say: Wording) -> None:
        super().__init__(say)
        self._scale = QFrame()
        self._scale.setFixedSize(140, 12)
        low, high = (
            label(text, "muted", False) for text in (f"{say('drops.low')}  0", f"{_HOTTEST:.0f}+  {say('drops.high')}")
        )
        self.column.addLayout(row(None, low, self._scale, high, None))

    def subject(self, result: Result) -> object:
        return result.essay, result.drops

    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        gradient = f"qlineargradient(x1:0, x2:1, stop:0 {colours().card}, stop:1 {colours().heat})"
        self._scale.setStyleSheet(f"background: {gradient}; border: 1px solid {colours().border};")
        if result.drops is None:
            return self.say("tab.waiting"), ()

        @cache
        def heat(drop: float) -> QTextCharFormat:
            colour = QColor(colours().heat)
            colour.setAlphaF(max(0, min(drop / _HOTTEST, 1)))
            form = look(colour)
            form.setToolTip(self.say("drops.tooltip", drop=drop))
            return form

        marks = ((word.span, heat(round(word.drop, 1))) for word in result.drops.words)
        return self.say("drops.caption", scorer=result.drops.model), runs_in_order(result.essay.original, marks, look())

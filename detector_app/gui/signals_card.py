"""What each signal contributed."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from detector_app.engine.result import Result
from detector_app.gui.theme import colours
from detector_app.gui.widgets import label
from detector_app.signals.base import Signal
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import signal_words


class _Bar(QWidget):
    """Grows from the middle: to the right towards AI, to the left away from it."""

    share: float | None = None

    def paintEvent(self, event: QPaintEvent) -> None:
        middle, top = self.width() / 2, self.height() / 2 - 4
        with QPainter(self) as painter:
            painter.fillRect(QRectF(0, top + 3, self.width(), 2), QColor(colours().border))
            if self.share is not None:
                length = max(-1, min(self.share, 1)) * middle
                colour = colours().machine if length > 0 else colours().people
                painter.fillRect(QRectF(middle, top, length, 8).normalized(), QColor(colour))
                painter.fillRect(QRectF(middle - 1, top - 2, 2, 12), QColor(colours().muted))


class SignalsCard(QFrame):
    def __init__(self, say: Wording) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(say("result.signals"))
        self._say = say
        self._bars = {signal: _Bar() for signal in Signal}
        self.effects = {signal: label(wrap=False) for signal in Signal}
        self._models = {signal: label(role="muted", wrap=False) for signal in Signal}
        self.offer = label(say("result.endpoint_adds"), "muted")
        grid = QGridLayout(self)
        grid.setContentsMargins(14, 8, 14, 8)
        grid.setHorizontalSpacing(14)
        grid.setVerticalSpacing(2)
        grid.setColumnMinimumWidth(1, 110)
        grid.setColumnStretch(2, 1)
        grid.addWidget(label(say("result.signals"), "heading"), 0, 0, 1, 4)
        for line, signal in enumerate(Signal, 1):
            name = label(say(f"signal.{signal}"), wrap=False)
            for column, cell in enumerate((name, self._bars[signal], self.effects[signal], self._models[signal])):
                cell.setToolTip(say(f"signal_help.{signal}"))
                grid.addWidget(cell, line, column)
        grid.addWidget(self.offer, len(Signal) + 1, 0, 1, 4)

    def show_result(self, result: Result) -> None:
        for signal in Signal:
            words = signal_words(self._say, result, signal)
            self._bars[signal].share = words.share
            self.effects[signal].setText(words.effect)
            self._models[signal].setText(words.model)
        self.offer.setVisible(result.why_not_counted(result.judged(Signal.REGENERATION)) == "no_endpoint")
        self.update()

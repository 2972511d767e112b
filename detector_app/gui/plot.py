"""What the essay's scatter and the class's have in common."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from detector_app.engine.scatter import Point
from detector_app.gui.theme import colours
from detector_app.gui.widgets import label
from detector_app.signals.base import Signal
from detector_app.verdict.profile import CloudPoint
from detector_app.wording.catalogue import Wording

_LEGEND_ROW = 26


class Plot(QWidget):
    """A caption over a scatter with cohesiveness across. The left and right arrow keys step through its points."""

    def __init__(self, say: Wording) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self.say = say
        self.caption = label(role="muted")
        self.canvas = pyqtgraph.GraphicsLayoutWidget()
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setAcceptDrops(False)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot = self.canvas.addPlot(enableMenu=False)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.legend = pyqtgraph.LegendItem()
        self.canvas.addItem(self.legend)
        self.canvas.ci.layout.setAlignment(self.legend, Qt.AlignmentFlag.AlignVCenter)
        self.canvas.ci.layout.setColumnStretchFactor(0, 1)
        self.series: dict[str, Any] = {}
        self.column = QVBoxLayout(self)
        self.column.addWidget(self.caption)
        self.column.addWidget(self.canvas, 1)
        self.column.addStretch()

    def step(self, by: int) -> None:
        """Chooses the next point, or the one before."""
        raise NotImplementedError

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if by := {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key())):
            self.step(by)
        else:
            super().keyPressEvent(event)

    def begin(self, y_signal: Signal, cloud: Sequence[CloudPoint]) -> None:
        """Leaves only the axes and the calibration's texts."""
        c = colours()
        self.plot.clear()
        self.legend.clear()
        self.series = {}
        self.canvas.setBackground(c.card)
        self.legend.setLabelTextColor(c.text)
        for side, key in (("bottom", "x"), ("left", y_signal)):
            axis = self.plot.getAxis(side)
            axis.setPen(c.border)
            axis.setTextPen(c.muted)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(self.say(f"scatter.{key}"), color=c.muted)
        for name, llm, symbol, colour in (("people", False, "o", c.people), ("models", True, "t1", c.machine)):
            faint = QColor(colour)
            faint.setAlpha(110)
            if points := [(p.x, p.y) for p in cloud if p.llm == llm]:
                self.add(name, points, symbol, 7, faint, None)

    def add(self, name: str, points: Sequence[Point], symbol: str, size: int, fill: object, edge: str | None) -> Any:
        item = pyqtgraph.ScatterPlotItem(symbol=symbol, size=size, brush=fill, pen=edge, antialias=True)
        item.setData(pos=points)
        self.plot.addItem(item)
        self.legend.addItem(item, self.say(f"scatter.{name}"))
        self.series[name] = item
        self.legend.setMaximumHeight(_LEGEND_ROW * len(self.series) + 16)
        return item

"""Paper 1's scatter: this essay over the calibration's texts."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import QSizePolicy, QVBoxLayout, QWidget

from detector_app.engine.result import Result
from detector_app.engine.scatter import Point, Scatter, scatter_of
from detector_app.gui.theme import colours
from detector_app.gui.widgets import label
from detector_app.signals import base
from detector_app.wording.catalogue import Wording

_LEGEND_ROW = 26


class ScatterView(QWidget):
    """A click, or the left and right arrow keys, choose a passage."""

    passage_chosen = Signal(int)

    def __init__(self, say: Wording) -> None:
        super().__init__(focusPolicy=Qt.FocusPolicy.StrongFocus)
        self._say = say
        self.caption = label(role="muted")
        self.canvas = pyqtgraph.GraphicsLayoutWidget()
        self.canvas.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.canvas.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.plot = self.canvas.addPlot(enableMenu=False)
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.legend = pyqtgraph.LegendItem()
        self.canvas.addItem(self.legend)
        self.canvas.ci.layout.setAlignment(self.legend, Qt.AlignmentFlag.AlignVCenter)
        self.canvas.ci.layout.setColumnStretchFactor(0, 1)
        self.series: dict[str, Any] = {}
        self._passages: dict[int, Point] = {}
        self._chosen = -1
        layout = QVBoxLayout(self)
        layout.addWidget(self.caption)
        layout.addWidget(self.canvas, 1)

    def show_result(self, result: Result) -> None:
        scatter = scatter_of(result)
        self.plot.clear()
        self.legend.clear()
        self.series, self._passages, self._chosen = {}, scatter.passages if scatter else {}, -1
        self.canvas.setVisible(scatter is not None)
        if scatter is None:
            self.caption.setText(self._say("not_counted.not_calibrated"))
            return
        keys = ["no_endpoint" if scatter.y_signal == base.Signal.STYLE else "with_endpoint"]
        keys += [] if scatter.cloud else ["no_cloud"]
        self.caption.setText(" ".join(self._say(f"scatter.{key}", scorer=scatter.scorer) for key in keys))
        self._draw(scatter)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}.get(Qt.Key(event.key()))
        if step and self._passages:
            self._choose((self._chosen + step) % len(self._passages))
        else:
            super().keyPressEvent(event)

    def _draw(self, scatter: Scatter) -> None:
        c = colours()
        self.canvas.setBackground(c.card)
        self.legend.setLabelTextColor(c.text)
        for side, key in (("bottom", "x"), ("left", scatter.y_signal)):
            axis = self.plot.getAxis(side)
            axis.setPen(c.border)
            axis.setTextPen(c.muted)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(self._say(f"scatter.{key}"), color=c.muted)
        for name, llm, symbol, colour in (
            ("people", False, "o", c.people),
            ("models", True, "t1", c.machine),
        ):
            faint = QColor(colour)
            faint.setAlpha(110)
            self._add(name, [(p.x, p.y) for p in scatter.cloud if p.llm == llm], symbol, 7, faint, None)
        self._add("essay", [scatter.essay], "star", 22, c.text, c.card)
        self._add("passages", list(scatter.passages.values()), "s", 10, c.card, c.text)
        for name, point, symbol in (
            ("continuation", scatter.continuation, "d"),
            ("rewritten", scatter.regeneration, "p"),
        ):
            self._add(name, [point] if point else [], symbol, 14, c.heat, c.text)
        self.legend.setMaximumHeight(_LEGEND_ROW * len(self.series) + 16)
        if passages := self.series.get("passages"):
            passages.setZValue(1)
            passages.sigClicked.connect(lambda item, points, event: self._choose(points[0].index()))

    def _add(self, name: str, points: Sequence[Point], symbol: str, size: int, fill: object, edge: str | None) -> None:
        if points:
            item = pyqtgraph.ScatterPlotItem(pos=points, symbol=symbol, size=size, brush=fill, pen=edge, antialias=True)
            self.plot.addItem(item)
            self.legend.addItem(item, self._say(f"scatter.{name}"))
            self.series[name] = item

    def _choose(self, position: int) -> None:
        self._chosen = position
        fills = [colours().accent if i == position else colours().card for i in range(len(self._passages))]
        self.series["passages"].setBrush([pyqtgraph.mkBrush(fill) for fill in fills])
        self.passage_chosen.emit(list(self._passages)[position])

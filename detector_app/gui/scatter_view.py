"""Paper 1's scatter: this essay over the calibration's texts."""

import pyqtgraph
from PySide6.QtCore import Signal

from detector_app.engine.result import Result
from detector_app.engine.scatter import Point, Scatter, scatter_of
from detector_app.gui.plot import Plot
from detector_app.gui.theme import colours
from detector_app.signals import base
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import absence_words


class ScatterView(Plot):
    """A click, or the left and right arrow keys, choose a passage."""

    passage_chosen = Signal(int)

    def __init__(self, say: Wording) -> None:
        super().__init__(say)
        self._passages: dict[int, Point] = {}
        self._chosen = -1

    def show_result(self, result: Result) -> None:
        scatter = scatter_of(result)
        self._passages, self._chosen = scatter.passages if scatter else {}, -1
        self.canvas.setVisible(scatter is not None)
        if scatter is None:
            why = absence_words(self.say, result, base.Signal.REGENERATION)
            self.caption.setText(self.say("scatter.no_height", why=why))
            return
        keys = ["no_endpoint" if scatter.y_signal == base.Signal.STYLE else "with_endpoint"]
        keys += [] if scatter.cloud else ["no_cloud"]
        self.caption.setText(" ".join(self.say(f"scatter.{key}", scorer=scatter.scorer) for key in keys))
        self._draw(scatter)

    def step(self, by: int) -> None:
        if self._passages:
            self._choose((self._chosen + by if self._chosen >= 0 else min(by, 0)) % len(self._passages))

    def _draw(self, scatter: Scatter) -> None:
        c = colours()
        self.begin(scatter.y_signal, scatter.cloud)
        self.add("essay", [scatter.essay], "star", 22, c.text, c.card)
        if scatter.passages:
            passages = self.add("passages", list(scatter.passages.values()), "s", 10, None, c.text)
            passages.setZValue(1)
            passages.sigClicked.connect(lambda item, points, event: self._choose(points[0].index()))
        for name, point, symbol in (
            ("continuation", scatter.continuation, "d"),
            ("rewritten", scatter.regeneration, "p"),
        ):
            if point:
                self.add(name, [point], symbol, 14, c.heat, c.text)

    def _choose(self, position: int) -> None:
        self._chosen = position
        filled, hollow = pyqtgraph.mkBrush(colours().accent), pyqtgraph.mkBrush(None)
        self.series["passages"].setBrush([filled if i == position else hollow for i in range(len(self._passages))])
        self.passage_chosen.emit(list(self._passages)[position])

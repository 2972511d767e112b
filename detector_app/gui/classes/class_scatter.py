"""The class over the calibration's texts."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox

from detector_app.engine.result import Result
from detector_app.engine.scatter import Point
from detector_app.gui.classes.words import state_of
from detector_app.gui.plot import Plot
from detector_app.gui.theme import colours
from detector_app.gui.widgets import row, tooltip
from detector_app.gui.worker import Worker
from detector_app.reports.summary import student_label
from detector_app.scans.model import Row
from detector_app.scans.store import Store
from detector_app.signals import base
from detector_app.verdict.decide import Outcome
from detector_app.verdict.profile import CloudPoint
from detector_app.wording.catalogue import Wording

_OUTCOMES = (Outcome.LIKELY_AI, Outcome.UNCLEAR, Outcome.NO_SIGNS)


class ClassScatter(Plot):
    """One language at a time, since each has its own scales."""

    row_chosen = Signal(int)

    def __init__(self, say: Wording, store: Store) -> None:
        super().__init__(say)
        self._store = store
        self._points: dict[str, dict[int, tuple[Row, Point]]] = {}
        self._chosen: int | None = None
        self._drawn: object = ()
        self.worker = Worker()
        self.worker.updated.connect(self._show_cloud)
        self.language = QComboBox()
        self.language.setAccessibleName(say("chart.language"))
        self.language.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.language.activated.connect(self._draw)
        self.column.insertLayout(0, row(self.language, None))

    def show_rows(self, rows: Sequence[Row], chosen: int | None) -> None:
        """Turns to the language of a newly chosen row."""
        language, before = self.language.currentData(), list(self._points)
        points: dict[str, dict[int, tuple[Row, Point]]] = {}
        for one in rows:
            if (finding := one.finding) and finding.point and finding.outcome in _OUTCOMES:
                points.setdefault(finding.language, {})[one.key] = one, finding.point
                language = finding.language if one.key == chosen != self._chosen else language
        self._points, self._chosen = dict(sorted(points.items())), chosen
        if list(self._points) != before:
            self.language.clear()
            for code in self._points:
                self.language.addItem(self.say(f"language.{code}"), code)
        self.language.setCurrentIndex(max(0, self.language.findData(language)))
        self.language.setVisible(len(points) > 1)
        self._draw()

    def step(self, by: int) -> None:
        if keys := list(self._in_view()):
            place = keys.index(self._chosen) + by if self._chosen in keys else 0
            self.row_chosen.emit(keys[place % len(keys)])

    def forget(self) -> None:
        """The next rows are drawn afresh: another scan may have another calibration, or the colours have changed."""
        self._drawn = ()

    def _show_cloud(self, cloud: Sequence[CloudPoint]) -> None:
        c = colours()
        self.begin(base.Signal.STYLE, cloud)
        for faint in self.series.values():
            faint.setOpacity(0.55)
        for outcome, symbol, fill in zip(_OUTCOMES, ("t1", "d", "s"), (c.machine, c.heat, c.card), strict=True):
            item = self.add(outcome, [], symbol, 11 if symbol == "s" else 15, fill, c.text)
            item.setZValue(len(_OUTCOMES) - _OUTCOMES.index(outcome))
            item.opts.update(hoverable=True, tip=None)
            item.sigClicked.connect(self._clicked)
            item.sigHovered.connect(self._hovered)
        self.add("chosen", [], "o", 20, None, c.accent).setPen(pyqtgraph.mkPen(c.accent, width=2))
        self.series["chosen"].setZValue(len(_OUTCOMES) + 1)
        self._place_points()

    def _in_view(self) -> dict[int, tuple[Row, Point]]:
        return self._points.get(self.language.currentData(), {})

    def _draw(self) -> None:
        if self.language.currentData() == self._drawn:
            self._place_points()
            return
        self._drawn = self.language.currentData()
        self.worker.cancel()
        self._show_cloud(())
        if key := next(iter(self._in_view()), None):
            self.worker.start(lambda cancel, post: post(_cloud_of(self._store.evidence(key).result)))

    def _place_points(self) -> None:
        in_view = self._in_view()
        self.caption.setText(self.say("chart.caption" if in_view else "chart.empty"))
        for outcome in _OUTCOMES:
            keys = [key for key, (one, _) in in_view.items() if state_of(one) == outcome]
            self.series[outcome].setData(pos=[in_view[key][1] for key in keys], data=keys)
        self.series["chosen"].setData(pos=[in_view[self._chosen][1]] if self._chosen in in_view else [])

    def _clicked(self, item: object, points: Any, event: object) -> None:
        """Another click goes on to the next of the points that lie on one another."""
        keys = [int(point.data()) for point in points]
        self.row_chosen.emit(keys[(keys.index(self._chosen) + 1) % len(keys) if self._chosen in keys else 0])

    def _hovered(self, item: Any, points: Any, event: object) -> None:
        names = [student_label(self._in_view()[point.data()][0].source) for point in points[:5]]
        item.setToolTip(tooltip(*names))


def _cloud_of(result: Result) -> tuple[CloudPoint, ...]:
    across, up = result.shown(base.Signal.COHESIVENESS), result.shown(base.Signal.STYLE)
    return result.profile.cloud(across.key, up.key) if result.profile and across and up else ()

"""The right pane: the verdict, the signals and the evidence."""

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from detector_app.engine.result import Result
from detector_app.gui.drops_view import DropsView
from detector_app.gui.ensemble_view import EnsembleView
from detector_app.gui.passages_view import PassagesView
from detector_app.gui.reference_view import ReferenceView
from detector_app.gui.rewrite_view import RewriteView
from detector_app.gui.scatter_view import ScatterView
from detector_app.gui.signals_card import SignalsCard
from detector_app.gui.text_view import TextView
from detector_app.gui.verdict_card import VerdictCard
from detector_app.gui.widgets import label
from detector_app.wording.catalogue import Wording


class ResultPane(QWidget):
    def __init__(self, say: Wording) -> None:
        super().__init__()
        self.result: Result | None = None
        self.stale = label(say("result.stale"), "banner")
        self.verdict, self.signals, self.tabs = VerdictCard(say), SignalsCard(say), QTabWidget()
        self.passages, self.scatter, self.drops = PassagesView(say), ScatterView(say), DropsView(say)
        self.rewrite, self.reference, self.ensemble = RewriteView(say), ReferenceView(say), EnsembleView(say)
        for name in ("passages", "scatter", "drops", "rewrite", "reference", "ensemble"):
            self.tabs.addTab(getattr(self, name), say(f"tab.{name}"))
        self.tabs.currentChanged.connect(self._fill_tab)
        self.tabs.setMinimumHeight(270)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in (self.stale, self.verdict, self.signals):
            layout.addWidget(part)
        layout.addWidget(self.tabs, 1)
        layout.addStretch()
        self.stale.hide()
        self.show_result(None)

    def show_result(self, result: Result | None) -> None:
        self.result = result
        self.verdict.show_result(result)
        measured = bool(result and result.readings)
        self.signals.setVisible(measured)
        self.tabs.setVisible(measured or bool(result and result.essay.left_out))
        for index in range(1, self.tabs.count()):
            self.tabs.setTabVisible(index, measured)
        if result and measured:
            self.signals.show_result(result)
        else:
            self.tabs.setCurrentIndex(0)
        self._fill_tab()

    def _fill_tab(self) -> None:
        """Only the tab in view is drawn."""
        view = self.tabs.currentWidget()
        if self.result and (self.result.readings or view is self.passages) and isinstance(view, TextView | ScatterView):
            view.show_result(self.result)

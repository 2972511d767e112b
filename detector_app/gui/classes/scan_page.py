"""One scan: joins its table, its evidence and its class-wide views to the run."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QSplitter, QTabWidget, QVBoxLayout, QWidget

from detector_app.engine.check import Engine
from detector_app.engine.service import Service
from detector_app.errors import AppError
from detector_app.gui.classes.class_scatter import ClassScatter
from detector_app.gui.classes.evidence_view import EvidenceView
from detector_app.gui.classes.exports import ExportButton, Exporting
from detector_app.gui.classes.pairs_view import PairsView
from detector_app.gui.classes.review import Review
from detector_app.gui.classes.roster import Roster
from detector_app.gui.classes.run import Question, Run, Snapshot
from detector_app.gui.classes.run_bar import Activity, RunBar
from detector_app.gui.classes.shared_view import SharedView
from detector_app.gui.classes.summary_card import SummaryCard
from detector_app.gui.classes.table_model import ClassTable
from detector_app.gui.classes.words import paths_name, progress_words
from detector_app.gui.consent_dialog import SEND, ConsentDialog
from detector_app.gui.models_dialog import ensure_models
from detector_app.gui.widgets import open_dialog, tell
from detector_app.gui.worker import Job
from detector_app.llm.endpoint import Endpoint
from detector_app.scans.model import Pair, Plan, Row, Scan
from detector_app.scans.pace import ScanProgress
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import destination_words, failure_words

_OVERVIEW_MS = 250
"""What is made from all the rows is redone this often at most during a run, however fast they come."""
_PASSING = ("cannot_write", "scans_busy")
"""Faults of the store after which a scan can be resumed."""


class ScanPage(QWidget):
    back_wanted = Signal()
    created = Signal(object)

    _scan: Scan
    """Set by `open`, before the page is shown."""

    def __init__(self, say: Wording, engine: Engine, service: Service, store: Store) -> None:
        super().__init__()
        self._say, self._models = say, engine.models
        self._pairs: tuple[Pair, ...] | None = None
        self.run, self.table = Run(store, engine, service), ClassTable(say)
        self.export = ExportButton(say, store)
        self.bar, self.summary, self.roster = RunBar(say, self.export), SummaryCard(say), Roster(say, self.table)
        self.review, self.tabs = Review(say, self.table, store), QTabWidget()
        self.evidence, self.chart = EvidenceView(say, store, engine.models), ClassScatter(say, store)
        self.pairs, self.shared = PairsView(say, store, self.table), SharedView(say)
        self.workers = [part.worker for part in (self.run, self.review, self.evidence, self.chart, self.pairs)]
        self._overview = QTimer(self, singleShot=True)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        left = QWidget()
        column = QVBoxLayout(left)
        column.setContentsMargins(0, 0, 0, 0)
        for part in (self.summary, self.roster, self.review):
            column.addWidget(part, part is self.roster)
        for name in ("evidence", "chart", "pairs", "shared"):
            self.tabs.addTab(getattr(self, name), self._say(f"classes.{name}"))
        panes = QSplitter(childrenCollapsible=False, handleWidth=14)
        panes.addWidget(left)
        panes.addWidget(self.tabs)
        panes.setSizes([6300, 6800])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 10, 14, 12)
        layout.addWidget(self.bar)
        layout.addWidget(panes, 1)

    def _connect(self) -> None:
        self.run.worker.updated.connect(self._updated)
        self.run.worker.failed.connect(self._failed)
        self.run.worker.busy_changed.connect(self._busy_changed)
        self.bar.back.clicked.connect(self.back_wanted)
        self.bar.check.clicked.connect(lambda: self.check())
        self.bar.cancel.clicked.connect(self.cancel)
        self.bar.pause.toggled.connect(self._pause)
        self.export.menu().aboutToShow.connect(self._offer_exports)
        self.export.job_ready.connect(self._export)
        self.roster.changed.connect(self._rows_changed)
        self.review.note.refused.connect(self._failed)
        self.roster.view.activated.connect(self._show_evidence)
        self.chart.row_chosen.connect(self.roster.choose)
        self.shared.switch_wanted.connect(self._switch_shared)
        self.tabs.currentChanged.connect(self._show_overview)
        self._overview.timeout.connect(self._show_overview)

    def open(self, scan: Scan) -> None:
        """Shows what is stored. It reads no file and sends nothing."""
        self._show(Snapshot(scan, [], None))
        self.bar.use_endpoint.setChecked(False)
        self.roster.view.setFocus()
        self.run.load(scan.key)
        self._show_activity("loading")

    def clear(self) -> None:
        for worker in self.workers:
            worker.cancel()
        self._show(Snapshot(replace(self._scan, shared=()), [], None))
        self.chart.forget()
        self.roster.clear_filters()
        self._show_evidence()

    def check(self, new_plan: Plan | None = None) -> None:
        """Begins, resumes or rescans."""
        if ensure_models(self.window(), self._say, self._models):
            self.run.read(self._scan.key, self.bar.use_endpoint.chosen(), new_plan)
            self._show_activity("scanning")

    def cancel(self) -> None:
        """The page is at rest at once, and catches up with the store when the job has let go of it."""
        self.run.load(self._scan.key)
        self._show_activity("idle")

    def restyle(self) -> None:
        self.chart.forget()
        self.evidence.restyle()
        self._show_overview()

    def _pause(self, paused: bool) -> None:
        if paused:
            self.run.pause.pause()
        else:
            self.run.pause.resume()

    def _updated(self, update: Scan | Row | ScanProgress | Snapshot | Question | Exporting | str) -> None:
        match update:
            case Scan():
                self.created.emit(update)
            case Row():
                self.table.update(update)
            case ScanProgress():
                self.bar.show_progress(progress_words(self._say, update), update.done, update.total)
            case Snapshot():
                self._show(update)
            case Question(endpoint, preview):
                where = destination_words(self._say, endpoint, preview.requests)
                dialog = ConsentDialog(self.window(), self._say, where, list(preview.outgoing.values()))
                dialog.finished.connect(partial(self._consented, endpoint))
                open_dialog(dialog)
            case Exporting(done, total):
                self.bar.show_progress(self._say("progress.exported", done=done, total=total), done, total)
            case str():
                tell(self.window(), update)

    def _failed(self, error: Exception) -> None:
        words = failure_words(self._say, error)
        if isinstance(error, AppError) and error.code in _PASSING and self.isVisible() and not self._finished():
            words += f"\n\n{self._say('classes.stopped')}"
        tell(self.window(), words)

    def _finished(self) -> bool:
        return self._pairs is not None and not any(row.due for row in self.table.rows)

    def _consented(self, endpoint: Endpoint, answer: int) -> None:
        if answer:
            self.bar.use_endpoint.setChecked(answer == SEND)
            self.run.check(self._scan.key, endpoint if answer == SEND else None)
            self._show_activity("scanning")

    def _show(self, snapshot: Snapshot) -> None:
        self._scan, self._pairs = snapshot.scan, snapshot.pairs
        self.bar.title.setText(paths_name(self._say, self._scan.plan.paths))
        self.table.show_rows(snapshot.rows)
        self.shared.show_scan(self._scan)
        self.tabs.setTabVisible(self.tabs.indexOf(self.shared), bool(self._scan.shared))
        title = self._say("classes.pairs_found", count=len(self._pairs)) if self._pairs else self._say("classes.pairs")
        self.tabs.setTabText(self.tabs.indexOf(self.pairs), title)
        self._show_overview()

    def _busy_changed(self, busy: bool) -> None:
        if not busy:
            self._show_activity("idle")
            self._show_overview()

    def _show_activity(self, activity: Activity) -> None:
        if self.bar.isAncestorOf(self.window().focusWidget()):  # That button is about to be hidden.
            self.roster.view.setFocus()
        self.bar.show_activity(activity, self._finished())
        self.shared.switch.setEnabled(activity == "idle")

    def _rows_changed(self) -> None:
        chosen = self.table.row(self.roster.chosen)
        self.review.show_row(chosen)
        self.evidence.show_row(chosen)
        if not self._overview.isActive():
            self._overview.start(_OVERVIEW_MS if self.run.worker.busy else 0)

    def _show_overview(self) -> None:
        self._overview.stop()
        self.summary.show_rows(self.table.rows)
        self.pairs.show_pairs(self._pairs if self.tabs.currentWidget() is self.pairs else None)
        if self.tabs.currentWidget() is self.chart:
            self.chart.show_rows(self.table.shown, self.roster.chosen)

    def _show_evidence(self) -> None:
        self.tabs.setCurrentWidget(self.evidence)

    def _switch_shared(self) -> None:
        self.check(replace(self._scan.plan, keep_shared=not self._scan.plan.keep_shared))

    def _offer_exports(self) -> None:
        self.export.offer(self._scan, self.table.rows, self.table.row(self.roster.chosen))

    def _export(self, job: Job) -> None:
        def start(saved: bool) -> None:
            self.run.start(job)
            self._show_activity("exporting")

        self.review.once_saved(start)

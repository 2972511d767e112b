"""The class dialog: a page to begin or reopen a scan, and a page for the scan."""

import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QDialog, QHBoxLayout, QStackedLayout, QVBoxLayout, QWidget

from detector_app.engine.check import Engine
from detector_app.engine.service import Service
from detector_app.gui.classes.exports import copy_notes
from detector_app.gui.classes.history import History
from detector_app.gui.classes.plan_form import PlanForm
from detector_app.gui.classes.scan_page import ScanPage
from detector_app.gui.files import files_in
from detector_app.gui.models_dialog import ensure_models
from detector_app.gui.widgets import button, confirm, fit_screen, label, row, tell
from detector_app.gui.worker import wait_for_jobs
from detector_app.llm.endpoint import Endpoint
from detector_app.samples import write_sample_class
from detector_app.scans.model import Plan, Scan
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words


class ClassDialog(QDialog):
    """Closes `store` when it closes."""

    settings_wanted = Signal(QWidget)

    def __init__(self, parent: QWidget, say: Wording, engine: Engine, service: Service, store: Store) -> None:
        super().__init__(parent)
        self.setAcceptDrops(True)
        self.setWindowTitle(say("classes.title"))
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self._say, self._engine, self._store = say, engine, store
        self.form, self.history = PlanForm(say), History(say, store, service.replies)
        self.page, self._first = ScanPage(say, engine, service, store), QWidget()
        self._lay_out()
        self.form.start_wanted.connect(self._start)
        self.history.open_wanted.connect(self._open)
        self.history.resume_wanted.connect(self._resume)
        self.page.created.connect(self._check_new)
        self.page.back_wanted.connect(self._back)
        for box in (self.form.use_endpoint, self.page.bar.use_endpoint):
            box.setup_wanted.connect(self._want_settings)
        for failed in (self.form.assignment.refused, self.form.columns.worker.failed, self.history.worker.failed):
            failed.connect(self._show_failure)

    def _lay_out(self) -> None:
        say = self._say
        header = row(label(say("classes.title"), "title", wrap=False), label(say("classes.tagline"), "muted"))
        header.setStretch(1, 1)
        header.setSpacing(12)
        header.addWidget(button(say("setup.close"), self.reject))
        cards = QHBoxLayout()
        cards.setSpacing(14)
        cards.addWidget(self.form, 1)
        cards.addWidget(self.history, 1)
        first = QVBoxLayout(self._first)
        first.setContentsMargins(14, 10, 14, 12)
        first.addLayout(header)
        first.addLayout(cards, 1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._first)
        self._pages.addWidget(self.page)
        fit_screen(self, 1400, 860)

    def begin(self, paths: list[Path]) -> None:
        self.form.take_files(paths)
        self.history.reload()
        if self._store.notice:
            self._show_failure(self._store.notice)

    def check_sample(self) -> None:
        """Its earlier scan is taken up again, if there is one."""

        def find() -> Scan:
            sample = write_sample_class(self._say.language)
            plan = Plan((sample.folder.absolute(),), sample.assignment)
            earlier = next((scan for scan in self._store.scans() if scan.plan.paths == plan.paths), None)
            return earlier or self._store.scan(self._store.create(plan))

        self._create(find)

    def show_settings(self, endpoint: Endpoint | None) -> None:
        self.form.use_endpoint.offer(endpoint)
        self.page.bar.use_endpoint.offer(endpoint)
        self.page.restyle()

    def done(self, result: int) -> None:
        """A scan that is under way stops, and can be resumed."""
        if self.isVisible():
            self._once_saved(partial(self._close, result))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Cancel) and self.page.bar.cancel.isVisible():
            self.page.cancel()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(files_in(event.mimeData())) and not self.page.run.worker.busy)

    def dropEvent(self, event: QDropEvent) -> None:
        self.form.take_files(files_in(event.mimeData()))
        if self.page.isVisible():
            self._back()

    def _start(self) -> None:
        plan = self.form.plan()
        self._create(lambda: self._store.scan(self._store.create(plan)))

    def _create(self, scan: Callable[[], Scan]) -> None:
        """The form stays, with all that was typed, until the scan is stored."""
        if not self.page.run.worker.busy and ensure_models(self, self._say, self._engine.models):
            self.page.run.start(lambda cancel, post: post(scan()))

    def _check_new(self, scan: Scan) -> None:
        self._open(scan)
        self.page.bar.use_endpoint.setChecked(self.form.use_endpoint.isChecked())
        self.form.use_endpoint.setChecked(False)
        self.page.check()

    def _resume(self, scan: Scan) -> None:
        self._open(scan)
        self.page.check()

    def _open(self, scan: Scan) -> None:
        self._pages.setCurrentWidget(self.page)
        self.page.open(scan)

    def _back(self) -> None:
        def leave() -> None:
            self._pages.setCurrentWidget(self._first)
            self.page.clear()
            self.history.reload()
            self.history.view.setFocus()

        self._once_saved(leave)

    def _once_saved(self, leave: Callable[[], None]) -> None:
        def leave_anyway() -> None:
            copy_notes(self.page.table.rows)
            self.page.review.discard()
            leave()

        def answered(saved: bool) -> None:
            if saved:
                leave()
            else:
                question = f"{self.page.review.problem.text()}\n\n{self._say('review.really_leave')}".strip()
                confirm(self, question, self._say("review.leave"), self._say("essay.cancel"), leave_anyway)

        self.page.review.once_saved(answered)

    def _close(self, result: int) -> None:
        self.hide()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        for worker in (*self.page.workers, self.form.columns.worker, self.history.worker):
            worker.cancel()
        threading.Thread(target=_close_after_jobs, args=(self._store,)).start()
        super().done(result)

    def _want_settings(self) -> None:
        self.settings_wanted.emit(self)

    def _show_failure(self, error: BaseException) -> None:
        tell(self, failure_words(self._say, error))


def _close_after_jobs(store: Store) -> None:
    """On a thread of its own, for which Python waits before it exits."""
    wait_for_jobs()
    store.close()

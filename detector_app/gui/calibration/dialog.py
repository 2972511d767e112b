"""Calibrate on my students: choose their essays, see what the app makes of them, and keep the profile."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QDialog, QHBoxLayout, QLineEdit, QPlainTextEdit, QProgressBar, QVBoxLayout, QWidget

from detector_app.calibration.counterparts import Sending, sending
from detector_app.calibration.sample import Sample, read_sample
from detector_app.calibration.students import Calibrator, Findings, named_profile
from detector_app.cancel import CancelToken
from detector_app.engine.result import Progress
from detector_app.engine.setup import Setup
from detector_app.errors import AppError
from detector_app.gui.calibration.saving import save_asking
from detector_app.gui.classes.plan_form import PlanForm
from detector_app.gui.consent_dialog import SEND, ConsentDialog
from detector_app.gui.files import files_in
from detector_app.gui.models_dialog import ensure_models
from detector_app.gui.widgets import button, confirm, fit_screen, label, open_dialog, row, show_progress, tell
from detector_app.gui.worker import Post, Worker
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import Endpoint
from detector_app.scans.pace import Control, ScanProgress
from detector_app.verdict.named import LONGEST_NAME
from detector_app.verdict.thresholds import ESSAYS_NEEDED
from detector_app.wording.calibration import findings_lines, unused_lines
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import destination_words, failure_words


@dataclass(frozen=True)
class _Question:
    """The run has stopped, to show what it would send."""

    endpoint: Endpoint
    sample: Sample
    sent: Sending


@dataclass(frozen=True)
class _Finished:
    sample: Sample
    findings: list[Findings]


class CalibrationDialog(QDialog):
    saved = Signal(str)

    def __init__(
        self,
        parent: QWidget,
        say: Wording,
        setup: Setup,
        endpoint: Endpoint | None,
        connect: Callable[[Endpoint], LlmClient],
    ) -> None:
        super().__init__(parent)
        self.setAcceptDrops(True)
        self.setWindowTitle(say("calibrate.title"))
        self._say, self._setup, self._connect = say, setup, connect
        self._findings: list[Findings] = []
        self.worker, self.form = Worker(), PlanForm(say)
        self.report = QPlainTextEdit(readOnly=True, tabChangesFocus=True, placeholderText=say("calibrate.empty"))
        self.report.setAccessibleName(say("calibrate.findings"))
        self.name = QLineEdit(maxLength=LONGEST_NAME, placeholderText=say("calibrate.name_placeholder"))
        self.status, self._bar = label(role="muted", wrap=False), QProgressBar(textVisible=False)
        self.cancel_button = button(say("essay.cancel"), self.worker.cancel)
        self.save_button = button(say("calibrate.save"), self._save, primary=True)
        self._lay_out()
        self.form.heading.setText(say("calibrate.essays"))
        self.form.start_button.setText(say("calibrate.start"))
        self.form.use_endpoint.offer(endpoint)
        self.form.use_endpoint.setup_wanted.connect(self._want_endpoint)
        self.form.start_wanted.connect(self._read)
        self.worker.updated.connect(self._updated)
        self.worker.busy_changed.connect(self._refresh)
        for failed in (self.worker.failed, self.form.assignment.refused, self.form.columns.worker.failed):
            failed.connect(self._show_failure)
        self._refresh()
        self.report.setFocus()

    def _lay_out(self) -> None:
        say = self._say
        name_label = label(say("calibrate.name"), wrap=False)
        name_label.setBuddy(self.name)
        right = QVBoxLayout()
        right.addWidget(label(say("calibrate.intro", needed=ESSAYS_NEEDED)))
        right.addWidget(label(say("calibrate.findings"), "heading"))
        right.addWidget(self.report, 1)
        right.addLayout(row(name_label, self.name, self.save_button))
        cards = QHBoxLayout()
        cards.setSpacing(14)
        cards.addWidget(self.form, 4)
        cards.addLayout(right, 5)
        self._bar.setFixedWidth(120)
        title, close = label(say("calibrate.title"), "title", wrap=False), button(say("setup.close"), self.reject)
        layout = QVBoxLayout(self)
        layout.addLayout(row(title, None, self.status, self._bar, self.cancel_button, close))
        layout.addLayout(cards, 1)
        fit_screen(self, 1120, 640)

    def reject(self) -> None:
        """It can be an hour's work, so Escape does not throw it away unasked."""
        say = self._say
        if self.isVisible() and (self.worker.busy or self.save_button.isEnabled()):
            confirm(self, say("calibrate.really_leave"), say("setup.close"), say("essay.cancel"), partial(self.done, 0))
        else:
            super().reject()

    def done(self, result: int) -> None:
        for worker in (self.worker, self.form.columns.worker):
            worker.cancel()
        super().done(result)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(files_in(event.mimeData())) and not self.worker.busy)

    def dropEvent(self, event: QDropEvent) -> None:
        self.form.take_files(files_in(event.mimeData()))

    def _read(self) -> None:
        """Sends nothing: it goes on to calibrate only where there is nothing to ask about."""
        plan, endpoint = self.form.plan(), self.form.use_endpoint.chosen()

        def job(cancel: CancelToken, post: Post) -> None:
            sample = read_sample(plan, Control(cancel, post))
            if endpoint and (sent := sending(sample)).outgoing:
                post(_Question(endpoint, sample, sent))
            else:
                self._calibrate(sample, None, cancel, post)

        if ensure_models(self, self._say, self._setup.models):
            self._findings = []
            self.report.clear()
            self.worker.start(job)

    def _calibrate(self, sample: Sample, endpoint: Endpoint | None, cancel: CancelToken, post: Post) -> None:
        client = self._connect(endpoint) if endpoint else None
        post(_Finished(sample, Calibrator(self._setup, client, cancel, post).calibrate(sample)))

    def _updated(self, update: ScanProgress | Progress | _Question | _Finished) -> None:
        match update:
            case ScanProgress():
                self.status.setText(self._say("calibrate.files", count=update.done))
            case Progress():
                self.status.setText(self._say(f"calibrate.{update.stage}"))
                show_progress(self._bar, update.done, update.total)
            case _Question():
                self._ask(update)
            case _Finished():
                self._show(update)

    def _ask(self, question: _Question) -> None:
        def answered(answer: int) -> None:
            if answer:
                self.worker.start(partial(self._calibrate, question.sample, endpoint if answer == SEND else None))

        say, endpoint = self._say, question.endpoint
        destination = f"{destination_words(say, endpoint, question.sent.requests)} {say('calibrate.also_sent')}"
        dialog = ConsentDialog(self, say, destination, list(question.sent.outgoing.values()))
        dialog.local_only.setText(say("calibrate.local_only"))
        dialog.finished.connect(answered)
        open_dialog(dialog)

    def _show(self, finished: _Finished) -> None:
        say, self._findings = self._say, finished.findings
        blocks = [findings_lines(say, one) for one in finished.findings] or [iter([say("error.no_essays")])]
        self.report.setPlainText(
            "\n\n".join("\n".join(lines) for lines in (*blocks, unused_lines(say, finished.sample)))
        )
        self.worker.cancel()  # The findings are a job's last word.
        self.name.setFocus()

    def _refresh(self) -> None:
        busy = self.worker.busy
        self.status.clear()
        show_progress(self._bar, 0, 0)
        self._bar.setVisible(busy)
        self.cancel_button.setVisible(busy)
        self.form.setEnabled(not busy)
        self.save_button.setEnabled(any(one.part for one in self._findings))

    def _save(self) -> None:
        def kept(name: str) -> None:
            self.saved.emit(name)
            self.accept()

        try:
            named = named_profile(self.name.text(), self._findings)
        except AppError as error:
            self._show_failure(error)
            return
        if named:
            save_asking(self, self._say, named, kept)

    def _want_endpoint(self) -> None:
        self.form.use_endpoint.setChecked(False)
        tell(self, self._say("calibrate.no_service"))

    def _show_failure(self, error: BaseException) -> None:
        tell(self, failure_words(self._say, error))

"""Joins the two panes to the engine."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QProgressBar, QSplitter, QStackedWidget, QVBoxLayout, QWidget

from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine, Request
from detector_app.engine.result import Progress, Result
from detector_app.engine.service import Service
from detector_app.errors import AppError
from detector_app.gui.classes.dialog import ClassDialog
from detector_app.gui.essay_check import EssayCheck
from detector_app.gui.essay_pane import EssayPane
from detector_app.gui.files import files_in
from detector_app.gui.help.menu import HelpButton
from detector_app.gui.help.welcome import Welcome
from detector_app.gui.models_dialog import ensure_models
from detector_app.gui.result_pane import ResultPane
from detector_app.gui.settings_dialog import SettingsDialog
from detector_app.gui.theme import apply_theme
from detector_app.gui.widgets import button, fit_screen, label, open_dialog, row, scrolling, show_progress, tell
from detector_app.gui.worker import Post, Worker, wait_for_jobs
from detector_app.paths import resource
from detector_app.samples import sample_essay
from detector_app.scans.store import Store
from detector_app.settings import load_settings, save_settings
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words


class MainWindow(QWidget):
    _settings_shown = Signal(object)

    def __init__(self, engine: Engine) -> None:
        super().__init__(acceptDrops=True)
        self._engine, self._service = engine, Service()
        self._settings, problem = load_settings()
        self._saved = self._settings
        language = self._settings.language
        self.say = Wording(QLocale.system().uiLanguages()[0] if language == "system" else language)
        self._checked, self._opener = ("", ""), Worker()
        self._check = EssayCheck(self, self.say, engine, self._service)
        self.worker, self.essay, self.results = self._check.worker, EssayPane(self.say), ResultPane(self.say)
        self.loader, self.welcome, self.help = Worker(), Welcome(self.say), HelpButton(self.say, engine.models)
        self.status, self._bar = label(role="muted", wrap=False), QProgressBar(textVisible=False)
        self.cancel_button = button(self.say("essay.cancel"), self.cancel)
        self.class_button = button(self.say("essay.check_class"), lambda: self.open_class([]))
        self._lay_out()
        self._connect()
        self._apply_settings()
        self._show_busy(False)
        if problem:
            self.show_failure(problem)

    def _lay_out(self) -> None:
        say = self.say
        self.setWindowTitle(say("app.name"))
        self.setWindowIcon(QIcon(str(resource("icons", "essaylens.svg"))))
        panes = QSplitter(childrenCollapsible=False, handleWidth=14)
        panes.addWidget(self.essay)
        self._right = QStackedWidget()
        for page in (self.welcome, self.results):
            self._right.addWidget(scrolling(page))
        panes.addWidget(self._right)
        panes.setSizes([4600, 7800])
        self._bar.setFixedWidth(120)
        name, tagline = label(say("app.name"), "title", wrap=False), label(say("app.tagline"), "muted")
        header = row(name, tagline, self.status, self._bar)
        header.setStretch(1, 1)
        header.setSpacing(12)
        header.addWidget(self.cancel_button)
        header.addWidget(self.class_button)
        header.addWidget(button(say("essay.settings"), self.open_settings))
        header.addWidget(self.help)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(14, 10, 14, 12)
        layout.addLayout(header)
        layout.addWidget(panes, 1)
        fit_screen(self, 1280, 820)
        self.essay.editor.setFocus()

    def _connect(self) -> None:
        self._check.began.connect(self._began)
        self._check.progressed.connect(self._show_progress)
        self._check.grown.connect(self._show_result)
        for worker in (self.worker, self.loader, self._opener):
            worker.failed.connect(self.show_failure)
        self._opener.busy_changed.connect(self.class_button.setDisabled)
        self.worker.busy_changed.connect(self._show_busy)
        self.loader.busy_changed.connect(lambda busy: self.status.setText(self.say("stage.loading") if busy else ""))
        self.welcome.essay_wanted.connect(self._check_sample)
        self.welcome.class_wanted.connect(self._check_sample_class)
        self.welcome.guide_wanted.connect(self.help.guide.trigger)
        self.help.sample_class.triggered.connect(self._check_sample_class)
        self.essay.check_requested.connect(self.check)
        self.essay.edited.connect(self._mark_stale)
        self.essay.failed.connect(self.show_failure)
        self.essay.class_given.connect(self.open_class)
        self.essay.use_endpoint.setup_wanted.connect(self.open_settings)
        self.results.scatter.passage_chosen.connect(self._select_passage)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_settings)
        QShortcut(QKeySequence("Ctrl+Return"), self, self.essay.check_button.click)
        QShortcut(QKeySequence.StandardKey.Open, self, self.essay.browse)
        QShortcut(QKeySequence.StandardKey.Cancel, self, self.cancel)

    def ensure_models(self) -> bool:
        return ensure_models(self, self.say, self._engine.models)

    def load_models(self) -> None:
        """Checks a sample unseen, so that the teacher's first essay does not wait for the models."""
        if self.ensure_models():
            request = Request(sample_essay(self.say.language).text)

            def job(cancel: CancelToken, post: Post) -> None:
                self._engine.check(request, cancel)

            self.loader.start(job)

    def check(self) -> None:
        if self.ensure_models():
            self._check.start(Request(*self.essay.content(), details=True), self.essay.use_endpoint.chosen())

    def cancel(self) -> None:
        if self.worker.busy:
            self.worker.cancel()
            self.status.setText(self.say("stage.cancelled"))

    def open_class(self, paths: list[Path]) -> ClassDialog | None:
        """Opening the stored scans checks their whole file, and waits for any other copy that is writing there."""
        store = None if self._opener.busy else self._opener.value_of(Store.on_disk)
        if store is None or not self.isVisible():
            return None
        dialog = ClassDialog(self, self.say, self._engine, self._service, store)
        dialog.settings_wanted.connect(self.open_settings)
        self._settings_shown.connect(dialog.show_settings)
        self._show_endpoint()
        open_dialog(dialog)
        dialog.begin(paths)
        return dialog

    def open_settings(self, over: QWidget | None = None) -> None:
        dialog = SettingsDialog(over or self, self.say, self._settings, self._service, self._engine)
        dialog.accepted.connect(partial(self._save_settings, dialog))
        dialog.rejected.connect(self._show_endpoint)
        open_dialog(dialog)

    def show_failure(self, error: BaseException) -> None:
        tell(self, failure_words(self.say, error))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(files_in(event.mimeData())))

    def dropEvent(self, event: QDropEvent) -> None:
        self.essay.take_files(files_in(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not all(dialog.close() for dialog in self.findChildren(ClassDialog)):
            event.ignore()
            return
        self.hide()
        for dialog in self.findChildren(QDialog):
            dialog.reject()
        for worker in (self.worker, self.loader, self._opener, self.essay.worker):
            worker.cancel()
        wait_for_jobs()

    def _check_sample(self) -> None:
        self.essay.load_sample(self.say.language)
        self.check()

    def _check_sample_class(self) -> None:
        if dialog := self.open_class([]):
            dialog.check_sample()

    def _began(self, request: Request) -> None:
        self.loader.cancel()
        self._checked = (request.text, request.assignment)
        self._show_result(None)
        self._right.setCurrentIndex(1)

    def _show_progress(self, step: Progress) -> None:
        self.status.setText(self.say(f"stage.{step.stage}"))
        show_progress(self._bar, step.done, step.total)

    def _show_result(self, result: Result | None) -> None:
        self.results.show_result(result)
        self._mark_stale()

    def _show_busy(self, busy: bool) -> None:
        self.status.clear()
        show_progress(self._bar, 0, 0)
        self._bar.setVisible(busy)
        self.cancel_button.setVisible(busy)
        if self.results.result is None:
            self._right.setCurrentIndex(0)
        elif not busy:
            self.results.show_result(self.results.result.abandoned())

    def _mark_stale(self) -> None:
        self.results.stale.setVisible(self.results.result is not None and self.essay.content() != self._checked)

    def _select_passage(self, number: int) -> None:
        result = self.results.result
        if result and result.essay.original == self.essay.content()[0]:
            self.essay.select(result.essay.passages[number].span)

    def _save_settings(self, dialog: SettingsDialog) -> None:
        self._settings = dialog.settings()
        self._apply_settings()
        if not dialog.endpoint_form.store_key():
            tell(dialog.parentWidget() or self, self.say("settings.no_keyring"))
        try:
            save_settings(self._settings, self._saved)
            self._saved = self._settings
        except AppError as error:
            tell(dialog.parentWidget() or self, f"{self.say.error(error)} {self.say('settings.until_closed')}")

    def _apply_settings(self) -> None:
        self._engine.choose(self._settings)
        apply_theme(self._settings.theme)
        self.results.show_result(self.results.result)
        self._show_endpoint()

    def _show_endpoint(self) -> None:
        endpoint = self._service.chosen(self._settings)
        self.essay.use_endpoint.offer(endpoint)
        self._settings_shown.emit(endpoint)

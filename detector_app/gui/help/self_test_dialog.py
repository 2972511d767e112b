"""Runs the self-test, and offers its report."""

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from detector_app.cancel import CancelToken
from detector_app.gui.widgets import button, fit_screen, label, row
from detector_app.gui.worker import Post, Worker
from detector_app.models.installed import ModelFolder
from detector_app.self_test import Check, passed, report, run_checks, stored_scores
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words


class SelfTestDialog(QDialog):
    def __init__(self, parent: QWidget, say: Wording, models: ModelFolder) -> None:
        super().__init__(parent)
        self.setWindowTitle(say("self_test.title"))
        self._say = say
        self.status = label(say("self_test.running"), "heading")
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(say("self_test.title"))
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy_button = button(say("self_test.copy"), self._copy, primary=True)
        layout = QVBoxLayout(self)
        for part in (self.status, self.text, label(say("self_test.intro"), "muted")):
            layout.addWidget(part)
        layout.addLayout(row(None, button(say("setup.close"), self.reject), self.copy_button))
        fit_screen(self, 860, 600)

        def job(cancel: CancelToken, post: Post) -> None:
            checks: list[Check] = []
            for check in run_checks(models, cancel, stored_scores()):
                checks.append(check)
                post(report(checks))
            post(passed(checks))

        self.worker = Worker()
        self.worker.updated.connect(self._updated)
        self.worker.failed.connect(lambda error: self.status.setText(failure_words(say, error)))
        self.finished.connect(self.worker.cancel)
        self.worker.start(job)

    def _updated(self, update: str | bool) -> None:
        """The report so far, and at last whether all passed."""
        if isinstance(update, str):
            self.text.setPlainText(update)
            self.copy_button.setText(self._say("self_test.copy"))
        else:
            self.status.setText(self._say("self_test.passed" if update else "self_test.failed"))

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.text.toPlainText())
        self.copy_button.setText(self._say("self_test.copied"))

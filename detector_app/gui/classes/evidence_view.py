"""One row's full evidence, or why it has none."""

from functools import cached_property

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QVBoxLayout, QWidget

from detector_app.engine.result import Progress, Result
from detector_app.gui.classes.words import explanation, file_name, state_words
from detector_app.gui.result_pane import ResultPane
from detector_app.gui.widgets import label, name_label, row, scrolling, set_or_hide, show_progress
from detector_app.gui.worker import Worker
from detector_app.models.installed import ModelFolder
from detector_app.reports.summary import row_cautions, student_label
from detector_app.scans.drops import with_drops
from detector_app.scans.model import Row
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words


class EvidenceView(QWidget):
    """Every word's drop is computed while a tab that shows it is open."""

    def __init__(self, say: Wording, store: Store, models: ModelFolder) -> None:
        super().__init__()
        self._say, self._store, self._models = say, store, models
        self._shown: object = ()
        self._result: Result | None = None
        self.worker = Worker()
        self.student, self._file, self.caution = name_label("heading"), name_label("muted"), label(role="banner")
        self.headline, self.message, self.passage = label(role="title"), label(), label(role="banner")
        self._notice, self._holder = QWidget(), QWidget()
        self._scroll = scrolling(self._holder)
        self._bar = QProgressBar(textVisible=False)
        self._bar.hide()
        self._file.setAlignment(Qt.AlignmentFlag.AlignRight)
        notice = QVBoxLayout(self._notice)
        notice.setContentsMargins(6, 6, 6, 6)
        notice.addWidget(self.headline)
        notice.addWidget(self.message)
        notice.addStretch()
        layout = QVBoxLayout(self)
        layout.addLayout(row(self.student, self._file))
        for part in (self.caution, self._notice, self._scroll, self.passage, self._bar):
            layout.addWidget(part, part in (self._notice, self._scroll))
        self.worker.updated.connect(self._updated)
        self.worker.failed.connect(self._failed)
        self.worker.busy_changed.connect(self._bar.hide)
        self.show_row(None)

    @cached_property
    def results(self) -> ResultPane:
        """Made for the first result, so that the dialog opens without a stall."""
        pane, layout = ResultPane(self._say), QVBoxLayout(self._holder)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(pane)
        pane.tabs.currentChanged.connect(self._want_drops)
        pane.scatter.passage_chosen.connect(self._show_passage)
        return pane

    def restyle(self) -> None:
        if self._result:
            self.results.show_result(self._result)

    def show_row(self, shown: Row | None) -> None:
        say = self._say
        essence = shown and (shown.key, shown.source, shown.finding, shown.error, shown.due, shown.vanished)
        if essence == self._shown:
            return
        self._shown, self._result = essence, None
        self.worker.cancel()
        self.passage.hide()
        set_or_hide(self.student, student_label(shown.source) if shown else "")
        set_or_hide(self._file, file_name(shown) if shown and file_name(shown) != self.student.text() else "")
        set_or_hide(self.caution, " ".join(row_cautions(say, shown)) if shown else "")
        if shown is None:
            self._tell(say("review.empty_title"), say("review.empty"))
        elif shown.finding is None:
            self._tell(state_words(say, shown), " ".join(explanation(say, shown)))
        else:
            self._tell("", "")  # Never one student's verdict under another's name.
            self.worker.start(lambda cancel, post: post(self._store.evidence(shown.key).result))

    def _tell(self, headline: str, message: str) -> None:
        self.headline.setText(headline)
        self.message.setText(message)
        self._scroll.hide()
        self._notice.show()

    def _updated(self, update: Progress | Result) -> None:
        if isinstance(update, Progress):
            show_progress(self._bar, update.done, update.total)
            return
        self.worker.cancel()  # A result is a job's last word.
        self._result = update
        self.results.show_result(update)
        self._notice.hide()
        self._scroll.show()
        self._want_drops()

    def _failed(self, error: Exception) -> None:
        if self._result:
            set_or_hide(self.caution, failure_words(self._say, error))
        else:
            self._tell("", failure_words(self._say, error))

    def _want_drops(self) -> None:
        self.passage.hide()
        pane, result = self.results, self._result
        wanted = pane.tabs.currentWidget() in (pane.drops, pane.scatter, pane.ensemble)
        if result and not wanted:
            self.worker.cancel()
        elif result and result.readings and result.drops is None and not self.worker.busy:
            self.worker.start(lambda cancel, post: post(with_drops(result, self._models, cancel, post)))
            show_progress(self._bar, 0, 0)

    def _show_passage(self, number: int) -> None:
        if self._result:
            set_or_hide(self.passage, self._result.essay.passages[number].text)

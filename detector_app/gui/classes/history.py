"""The earlier scans: opening and deleting them."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QFrame, QHeaderView, QVBoxLayout

from detector_app.cancel import CancelToken
from detector_app.gui.classes.words import paths_name
from detector_app.gui.widgets import button, confirm, label, row, table_view, tooltip
from detector_app.gui.worker import Post, Worker
from detector_app.llm.cache import ReplyCache
from detector_app.scans.model import Scan
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording


class History(QFrame):
    open_wanted = Signal(object)
    resume_wanted = Signal(object)

    def __init__(self, say: Wording, store: Store, replies: ReplyCache) -> None:
        super().__init__()
        self.setObjectName("card")
        self._say, self._store, self._replies = say, store, replies
        self._scans: list[tuple[Scan, bool]] = []
        """Each with whether it is finished."""
        self.worker, self.caption = Worker(), label(role="muted")
        self.model = QStandardItemModel(self)
        self.model.setHorizontalHeaderLabels([say(f"history.{key}") for key in ("name", "date", "essays")])
        self.view = table_view(self.model, say("history.title"))
        header = self.view.horizontalHeader()
        header.setStretchLastSection(False)
        header.setDefaultSectionSize(self.fontMetrics().horizontalAdvance("0" * 20))
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.delete_all_button = button(say("history.delete_all"), self._ask_to_delete_all)
        self.delete_button = button(say("history.delete"), self._ask_to_delete)
        self.open_button = button(say("history.open"), lambda: self.open_wanted.emit(self._current()))
        self.resume_button = button(say("classes.resume"), lambda: self.resume_wanted.emit(self._current()), True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 14)
        for part in (label(say("history.title"), "heading"), self.caption, self.view):
            layout.addWidget(part)
        layout.addLayout(row(self.delete_all_button, None, self.delete_button, self.open_button, self.resume_button))
        self.view.selectionModel().currentRowChanged.connect(self._show_ready)
        self.view.activated.connect(self.open_button.click)
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.view,
            self.delete_button.click,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.worker.updated.connect(self._show)
        self.worker.busy_changed.connect(self._show_ready)
        self._show([])

    def reload(self, first: Callable[[], None] = lambda: None) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            first()
            post([(scan, not scan.due and self._store.pairs(scan.key) is not None) for scan in self._store.scans()])

        self.worker.start(job)

    def _show(self, scans: list[tuple[Scan, bool]]) -> None:
        self.model.setRowCount(0)
        say, self._scans = self._say, scans
        self.caption.setText(say("history.kept" if scans else "history.empty"))
        for scan, finished in scans:
            stopped = "history.part_done" if scan.due else "history.unfinished"
            texts = (
                paths_name(say, scan.plan.paths),
                f"{scan.created.astimezone():%Y-%m-%d %H:%M}",
                str(scan.total) if finished else say(stopped, done=scan.total - scan.due, total=scan.total),
            )
            cells = [QStandardItem(text) for text in texts]
            cells[0].setToolTip(tooltip(str(scan.plan.paths[0]), scan.plan.assignment[:300]))
            self.model.appendRow(cells)
        self.view.selectRow(0)
        self._show_ready()

    def _show_ready(self) -> None:
        self.delete_all_button.setEnabled(not self.worker.busy)
        place = self.view.currentIndex().row()
        for one in (self.delete_button, self.open_button, self.resume_button):
            one.setEnabled(place >= 0 and not self.worker.busy)
        self.resume_button.setVisible(place >= 0 and not self._scans[place][1])

    def _current(self) -> Scan:
        return self._scans[self.view.currentIndex().row()][0]

    def _ask_to_delete(self) -> None:
        scan = self._current()
        question = self._say("history.really_delete", name=paths_name(self._say, scan.plan.paths))
        self._ask(question, partial(self._store.delete, scan.key, self._replies))

    def _ask_to_delete_all(self) -> None:
        self._ask(self._say("history.really_delete_all"), partial(self._store.delete_everything, self._replies))

    def _ask(self, question: str, delete: Callable[[], None]) -> None:
        confirm(self, question, self._say("history.yes"), self._say("essay.cancel"), lambda: self.reload(delete))

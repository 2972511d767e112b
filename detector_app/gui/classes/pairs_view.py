"""The essays that are unusually alike, side by side."""

from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QHBoxLayout, QListWidget, QVBoxLayout, QWidget

from detector_app.cancel import CancelToken
from detector_app.engine.result import Result
from detector_app.gui.classes.table_model import ClassTable
from detector_app.gui.classes.words import state_words
from detector_app.gui.text_view import Run, TextView, look, marked
from detector_app.gui.theme import colours
from detector_app.gui.widgets import label
from detector_app.gui.worker import Post, Worker
from detector_app.reports.summary import student_label
from detector_app.scans.model import Pair
from detector_app.scans.store import Store
from detector_app.text.own_prose import repeated
from detector_app.text.spans import Span, merged
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words

_PAIRS_IN_VIEW = 4
_LONGEST_MARKED = 30_000
"""Characters of the other essay. Each of its sentences is looked for in the whole of this one."""


class _Side(TextView):
    title = ""
    in_both: Sequence[Span] = ()

    def subject(self, result: Result) -> object:
        return result.essay, self.title, self.in_both

    def content(self, result: Result) -> tuple[str, Iterable[Run]]:
        c = colours()
        marks = [(span, look(c.people_tint, underline=True)) for span in self.in_both]
        marks += [(span, look(c.window, c.muted)) for span in result.essay.left_out]
        return self.title, marked(result.essay.original, marks)


class PairsView(QWidget):
    def __init__(self, say: Wording, store: Store, table: ClassTable) -> None:
        super().__init__()
        self._say, self._store, self._table = say, store, table
        self._pairs: Sequence[Pair] | None = ()
        self.worker, self.caption = Worker(), label(role="muted")
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setAccessibleName(say("pairs.title"))
        self.sides, self._both = (_Side(say), _Side(say)), QWidget()
        both = QHBoxLayout(self._both)
        for side in self.sides:
            both.addWidget(side, 1)
        for layout in (both, *(side.column for side in self.sides)):
            layout.setContentsMargins(0, 0, 0, 0)
        layout = QVBoxLayout(self)
        layout.addWidget(self.caption)
        layout.addWidget(self.list)
        layout.addWidget(self._both, 1)
        layout.addStretch()
        self.list.currentRowChanged.connect(self._open)
        self.worker.updated.connect(self._opened)
        self.worker.failed.connect(self._failed)
        self.show_pairs(None)

    def show_pairs(self, pairs: Sequence[Pair] | None) -> None:
        if pairs == self._pairs:
            return
        self._pairs = ()
        self.list.clear()
        self._pairs = pairs
        self.caption.setText(self._say("pairs.caption" if pairs else "pairs.later" if pairs is None else "pairs.none"))
        for pair in pairs or ():
            first, second = (self._name(key) for key in (pair.first, pair.second))
            self.list.addItem(self._say("pairs.copy" if pair.copy else "pairs.alike", first=first, second=second))
        self.list.setFixedHeight(min(self.list.count(), _PAIRS_IN_VIEW) * (self.fontMetrics().lineSpacing() + 11) + 8)
        self.list.setVisible(bool(pairs))
        self.list.setCurrentRow(0)
        self._open()

    def _name(self, key: int) -> str:
        row = self._table.row(key)
        return student_label(row.source) if row else ""

    def _open(self) -> None:
        self.worker.cancel()
        self._both.hide()
        if not self._pairs:
            return
        pair = self._pairs[self.list.currentRow()]
        for side, key in zip(self.sides, (pair.first, pair.second), strict=True):
            row = self._table.row(key)
            side.title = f"{student_label(row.source)} · {state_words(self._say, row)}" if row else ""

        def job(cancel: CancelToken, post: Post) -> None:
            first, second = (self._store.evidence(key).result for key in (pair.first, pair.second))
            in_first = _in_both(first, second)
            cancel.check()
            post([(first, in_first), (second, _in_both(second, first))])

        self.worker.start(job)

    def _opened(self, sides: list[tuple[Result, list[Span]]]) -> None:
        cut = any(len(_prose(result)) > _LONGEST_MARKED for result, _ in sides)
        self.caption.setText(" ".join([self._say("pairs.caption"), *([self._say("pairs.cut")] if cut else [])]))
        for side, (result, in_both) in zip(self.sides, sides, strict=True):
            side.in_both = in_both
            side.show_result(result)
        self._both.show()

    def _failed(self, error: Exception) -> None:
        self.caption.setText(failure_words(self._say, error))


def _prose(result: Result) -> str:
    return " ".join(passage.text for passage in result.essay.passages)


def _in_both(result: Result, other: Result) -> list[Span]:
    return merged(repeated(result.essay.normalised, [_prose(other)[:_LONGEST_MARKED]]))

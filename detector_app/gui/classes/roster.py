"""The table of a class, under its filters."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QLineEdit, QVBoxLayout, QWidget

from detector_app.gui.classes.table_model import ClassTable, Column, Filter
from detector_app.gui.classes.words import STATES, state_name
from detector_app.gui.widgets import choice, label, row, set_or_hide, table_view
from detector_app.wording.catalogue import Wording

_WIDTHS = {Column.GROUP: 62, Column.STUDENT: 130, Column.VERDICT: 225, Column.SHARE: 92}


class Roster(QWidget):
    """`chosen` is the key of the selected row, if there is one."""

    changed = Signal()
    """The rows, their order or the selection."""

    def __init__(self, say: Wording, table: ClassTable) -> None:
        super().__init__()
        self._say, self._table = say, table
        self.chosen: int | None = None
        self.search = QLineEdit(placeholderText=say("roster.search"), clearButtonEnabled=True)
        self.search.setAcceptDrops(False)
        self.state = choice({"": say("roster.any_state")} | {str(state): state_name(say, state) for state in STATES})
        shares = {percent / 100: say("roster.at_least", percent=percent) for percent in (25, 50, 75)}
        self.share = choice({0.0: say("roster.any_share"), 1e-9: say("roster.some_share")} | shares)
        self.unreviewed = QCheckBox(say("roster.unreviewed"))
        self.count = label(role="muted", wrap=False)
        self.view = table_view(table, say("roster.title"))
        self.view.setSortingEnabled(True)
        self.view.sortByColumn(Column.VERDICT, Qt.SortOrder.AscendingOrder)
        for column, width in _WIDTHS.items():
            self.view.setColumnWidth(column, width)
        for field, name in ((self.search, "search"), (self.state, "verdict"), (self.share, "share")):
            field.setAccessibleName(say(f"roster.{name}"))

        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(row(self.search, self.state, self.share, self.unreviewed))
        layout.addWidget(self.view, 1)
        layout.addWidget(self.count)
        self.count.hide()

        for changed in (self.search.textChanged, self.state.currentIndexChanged, self.share.currentIndexChanged):
            changed.connect(self._filter)
        self.unreviewed.toggled.connect(self._filter)
        self.view.selectionModel().selectionChanged.connect(self._selected)
        table.layoutChanged.connect(self._arranged)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        QShortcut(QKeySequence("Space"), self.view, self._toggle_reviewed, context=Qt.ShortcutContext.WidgetShortcut)
        for column in Column:
            QShortcut(QKeySequence(f"Ctrl+{column + 1}"), self, partial(self._sort, column))

    def choose(self, key: int) -> None:
        self.view.setCurrentIndex(self._table.index_of(key))

    def clear_filters(self) -> None:
        self.search.clear()
        self.state.setCurrentIndex(0)
        self.share.setCurrentIndex(0)
        self.unreviewed.setChecked(False)

    def _filter(self) -> None:
        self._table.set_filter(
            Filter(self.search.text(), self.state.currentData(), self.share.currentData(), self.unreviewed.isChecked())
        )

    def _sort(self, column: Column) -> None:
        header = self.view.horizontalHeader()
        again = (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, Qt.SortOrder.AscendingOrder)
        self.view.sortByColumn(column, Qt.SortOrder.DescendingOrder if again else Qt.SortOrder.AscendingOrder)

    def _toggle_reviewed(self) -> None:
        if chosen := self._table.row(self.chosen):
            self._table.annotate(replace(chosen, reviewed=not chosen.reviewed))

    def _selected(self) -> None:
        cells = self.view.selectionModel().selectedIndexes()
        self.chosen = self._table.kept = self._table.row_at(cells[0]).key if cells else None
        self.changed.emit()

    def _arranged(self) -> None:
        rows, shown = self._table.rows, self._table.rowCount()
        ungrouped = not any(one.source.student.group for one in rows)
        if ungrouped != self.view.isColumnHidden(Column.GROUP):
            self.view.setColumnHidden(Column.GROUP, ungrouped)
            self.view.setColumnWidth(Column.STUDENT, _WIDTHS[Column.STUDENT] + ungrouped * _WIDTHS[Column.GROUP])
        set_or_hide(self.count, self._say("roster.count", shown=shown, total=len(rows)) if shown < len(rows) else "")
        self._selected()

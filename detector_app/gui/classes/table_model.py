"""A class as a table, and its sorting and filtering."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QFont

from detector_app.gui.classes.words import STATES, explanation, file_name, state_of, state_words, student_name
from detector_app.gui.theme import colours
from detector_app.gui.widgets import tooltip
from detector_app.scans.model import Row
from detector_app.verdict.decide import Outcome
from detector_app.wording.catalogue import Wording

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class Column(IntEnum):
    GROUP = 0
    STUDENT = 1
    VERDICT = 2
    SHARE = 3
    REVIEW = 4


@dataclass(frozen=True)
class Filter:
    """`state` is one of `STATES`, or empty for all."""

    text: str = ""
    state: str = ""
    least_share: float = 0.0
    unreviewed: bool = False

    def passes(self, row: Row) -> bool:
        return (
            all(word in _searched(row) for word in self.text.casefold().split())
            and self.state in ("", state_of(row))
            and (_share(row) or 0) >= self.least_share
            and not (self.unreviewed and row.reviewed)
        )


class ClassTable(QAbstractTableModel):
    """Sorts and filters by itself: a proxy model would call into Python for every comparison.

    The teacher's notes and marks are newer here than in any row that a worker brings, so those never undo them.
    """

    annotated = Signal(object)

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self._rows: dict[int, Row] = {}
        self._sort_keys: dict[int, tuple[Any, ...]] = {}
        self._shown: list[int] = []
        self._filter, self._column, self._descending = Filter(), int(Column.VERDICT), False
        self.kept: int | None = None
        """The key of a row that stays when it changes, so that no note goes on under another student's name."""

    @property
    def rows(self) -> list[Row]:
        """All, in the order of reading."""
        return list(self._rows.values())

    @property
    def shown(self) -> list[Row]:
        return [self._rows[key] for key in self._shown]

    def row(self, key: int | None) -> Row | None:
        return None if key is None else self._rows.get(key)

    def row_at(self, index: Index) -> Row:
        return self._rows[self._shown[index.row()]]

    def index_of(self, key: int, column: int = Column.STUDENT) -> QModelIndex:
        return self.createIndex(self._shown.index(key), column) if key in self._shown else QModelIndex()

    def show_rows(self, rows: list[Row]) -> None:
        if rows == self.rows:
            return
        annotated = {row.key: self._with_annotations(row) for row in rows}
        self._sort_keys = {key: _sort_keys(row) for key, row in annotated.items()}
        self._arrange(annotated)

    def update(self, row: Row) -> None:
        self._put(self._with_annotations(row))

    def annotate(self, row: Row) -> None:
        """`row` has a new note or mark."""
        self.annotated.emit(row)
        self._put(row)

    def set_filter(self, wanted: Filter) -> None:
        self._filter, self.kept = wanted, None
        self._arrange(self._rows)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._column, self._descending = column, order == Qt.SortOrder.DescendingOrder
        self._arrange(self._rows)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self._shown)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(Column)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole:
            return self._say(f"roster.{Column(section).name.lower()}")
        return None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == Column.REVIEW else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        return _CELL[role](self._say, self.row_at(index), index.column()) if role in _CELL else None

    def setData(self, index: Index, value: object, role: int = Role.EditRole) -> bool:
        if role == Role.CheckStateRole:
            self.annotate(replace(self.row_at(index), reviewed=Qt.CheckState(value) == Qt.CheckState.Checked))
        return role == Role.CheckStateRole

    def _with_annotations(self, row: Row) -> Row:
        known = self.row(row.key)
        return replace(row, note=known.note, reviewed=known.reviewed) if known else row

    def _put(self, row: Row) -> None:
        if self._rows.get(row.key, row) != row:
            self._sort_keys[row.key] = _sort_keys(row)
            self._arrange(self._rows | {row.key: row})

    def _arrange(self, rows: dict[int, Row]) -> None:
        """The selection follows its row."""
        self.layoutAboutToBeChanged.emit()
        held = self.persistentIndexList()
        cells = [(self._shown[index.row()], index.column()) for index in held]
        passing = (key for key, row in rows.items() if key == self.kept or self._filter.passes(row))
        self._shown = sorted(passing, key=lambda key: self._sort_keys[key][self._column], reverse=self._descending)
        self._rows = rows
        self.changePersistentIndexList(held, [self.index_of(*cell) for cell in cells])
        self.layoutChanged.emit()


def _searched(row: Row) -> str:
    return " ".join((row.source.student.group, student_name(row), file_name(row))).casefold()


def _share(row: Row) -> float | None:
    return row.finding.flagged_share if row.finding else None


def _in_natural_order(text: str) -> str:
    """Student 2 comes before Student 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), text.casefold())


def _sort_keys(row: Row) -> tuple[Any, ...]:
    """For each column."""
    name, share = _in_natural_order(student_name(row)), _share(row)
    roll = (_in_natural_order(row.source.student.group), name)
    return (
        roll,
        name,
        (STATES.index(state_of(row)), roll),
        (-1 if share is None else share, roll),
        (row.reviewed, bool(row.note), roll),
    )


def _text(say: Wording, row: Row, column: int) -> str:
    match column:
        case Column.GROUP:
            return row.source.student.group
        case Column.STUDENT:
            return student_name(row)
        case Column.VERDICT:
            return state_words(say, row)
        case Column.SHARE:
            share = _share(row)
            return say("roster.of_text", percent=max(1, round(100 * share))) if share else ""
    return " ".join(row.note[:200].split())


def _tip(say: Wording, row: Row, column: int) -> str:
    match column:
        case Column.VERDICT:
            return tooltip(*explanation(say, row))
        case Column.SHARE:
            return tooltip(say("roster.share_help"))
        case Column.REVIEW:
            return tooltip(*row.note[:1000].splitlines())
    return tooltip(_text(say, row, column), file_name(row))


def _colour(say: Wording, row: Row, column: int) -> QColor | None:
    if column == Column.VERDICT and state_of(row) == Outcome.LIKELY_AI:
        return QColor(colours().machine)
    return QColor(colours().muted) if state_of(row) == "waiting" else None


def _font(say: Wording, row: Row, column: int) -> QFont | None:
    if column != Column.VERDICT or state_of(row) != Outcome.LIKELY_AI:
        return None
    font = QFont()
    font.setBold(True)
    return font


def _tick(say: Wording, row: Row, column: int) -> Qt.CheckState | None:
    if column != Column.REVIEW:
        return None
    return Qt.CheckState.Checked if row.reviewed else Qt.CheckState.Unchecked


_CELL: dict[int, Any] = {
    Role.DisplayRole: _text,
    Role.ToolTipRole: _tip,
    Role.ForegroundRole: _colour,
    Role.FontRole: _font,
    Role.CheckStateRole: _tick,
}

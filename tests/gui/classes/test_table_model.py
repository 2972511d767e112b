from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment

from detector_app.errors import AppError
from detector_app.gui.classes.table_model import ClassTable, Column, Filter, ShownRows
from detector_app.gui.classes.words import progress_words
from detector_app.scans.model import Finding, Row, Source, Student
from detector_app.scans.pace import Phase, ScanProgress
from detector_app.verdict.decide import Outcome, Reason
from detector_app.wording.catalogue import Wording

SAY = Wording("en")
pytestmark = pytest.mark.usefixtures("qapp")


def make(key, name="", outcome=None, share=None, error=None, number="", group="", reason=None):
    finding = outcome and Finding("en", outcome, reason, 0.0, None, share, None, None, None)
    source = Source(f"{key}.txt", (f"{key}.txt",), "", Student(name, number, group))
    return Row(key, source, finding, error, not (finding or error), False, "", False)


ROWS = [
    make(1, "Student 10", Outcome.NO_SIGNS, 0.0, group="1-10"),
    make(2, "student 2", Outcome.LIKELY_AI, 0.87, group="1-3"),
    make(3, "홍길동", error=AppError("password"), number="15", group="1-3"),
    make(4, "Student 1", Outcome.UNCLEAR, 0.09),
    make(5),
    make(6, "Student 3", Outcome.NOT_ASSESSED, reason=Reason.TOO_SHORT),
]


def shown_of(rows, kind=ShownRows):
    table = ClassTable(SAY)
    shown = kind(table)
    table.show_rows(rows)
    return table, shown


def keys(shown):
    return [row.key for row in shown.rows()]


def test_it_is_a_sound_model(qtmodeltester):
    for model in shown_of(ROWS):
        qtmodeltester.check(model)


@pytest.mark.parametrize(
    ("column", "order"),
    [
        (Column.STUDENT, [5, 3, 4, 2, 6, 1]),
        (Column.VERDICT, [2, 4, 3, 6, 1, 5]),
        (Column.SHARE, [5, 6, 3, 1, 4, 2]),
        (Column.GROUP, [5, 4, 6, 3, 2, 1]),
    ],
)
def test_sorting(column, order):
    _, shown = shown_of(ROWS)
    shown.sort(column)
    assert keys(shown) == order
    shown.sort(column, Qt.SortOrder.DescendingOrder)
    assert keys(shown) == order[::-1]


@pytest.mark.parametrize(
    ("wanted", "left"),
    [
        (Filter("길동 1-3"), [3]),
        (Filter("STUDENT 10"), [1]),
        (Filter(".*"), []),
        (Filter(state="failed"), [3]),
        (Filter(state="likely_ai"), [2]),
        (Filter(least_share=0.05), [2, 4]),
        (Filter(state="unclear", least_share=0.5), []),
    ],
)
def test_filtering(wanted, left):
    _, shown = shown_of(ROWS)
    shown.set_filter(wanted)
    assert keys(shown) == left


def test_a_row_says_what_to_ask_for_and_a_share_is_of_the_text():
    table, _ = shown_of([*ROWS, make(7, error=AppError("no_text")), make(8, error=AppError("no_text", "pictures"))])
    assert [table.index(place, Column.VERDICT).data() for place in (2, 5, 6, 7)] == [
        "Locked: ask for an unlocked copy",
        "Not assessed: too short",
        "Empty: ask for it again",
        "Pictures only: ask for typed text",
    ]
    assert [table.index(place, Column.SHARE).data() for place in range(3)] == ["", "87% of text", ""]


def test_names_and_notes_are_not_markup_in_tooltips():
    markup = '<img src="x"><b>Kim</b> &amp;'
    table, _ = shown_of([replace(make(1, markup), note=markup)])
    for column in (Column.STUDENT, Column.REVIEW):
        tip = table.index(0, column).data(Qt.ItemDataRole.ToolTipRole)
        assert QTextDocumentFragment.fromHtml(tip).toPlainText().splitlines()[0] == markup


def test_a_row_from_the_worker_does_not_undo_a_note_or_a_mark():
    table, _ = shown_of(ROWS)
    table.annotate(replace(ROWS[4], note="asked"))
    table.setData(table.index(4, Column.REVIEW), Qt.CheckState.Checked.value, Qt.ItemDataRole.CheckStateRole)
    checked = make(5, outcome=Outcome.UNCLEAR)
    table.update(checked)
    table.show_rows([checked])
    assert table.rows == [replace(checked, note="asked", reviewed=True)]


@given(st.lists(st.tuples(st.integers(0, 11), st.sampled_from(Outcome), st.floats(0, 1))), st.sampled_from(Column))
def test_rows_that_arrive_one_by_one_stand_as_if_sorted_afresh(arrivals, column):
    table, shown = shown_of([make(key) for key in range(12)])
    shown.sort(column)
    for key, outcome, share in arrivals:
        table.update(make(key, outcome=outcome, share=share))
    _, afresh = shown_of(table.rows)
    afresh.sort(column)
    assert keys(shown) == keys(afresh)


def test_a_row_among_a_thousand_is_placed_by_a_few_comparisons():
    calls = []

    class Counting(ShownRows):
        def lessThan(self, left, right):
            calls.append(1)
            return super().lessThan(left, right)

    table, shown = shown_of([make(key) for key in range(1000)], Counting)
    shown.sort(Column.VERDICT)
    assert shown.rowCount() == 1000
    calls.clear()
    table.update(make(700, outcome=Outcome.LIKELY_AI))
    assert keys(shown)[0] == 700
    assert len(calls) < 20


def test_time_left():
    assert progress_words(SAY, ScanProgress(Phase.CHECKING, 3, 30, 170)) == "Checked 3 of 30 · about 3 min left"

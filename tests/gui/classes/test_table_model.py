from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import Qt

from detector_app.errors import AppError
from detector_app.gui.classes import run
from detector_app.gui.classes.roster import Roster
from detector_app.gui.classes.table_model import ClassTable, Column, Filter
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


def table_of(rows):
    table = ClassTable(SAY)
    table.show_rows(rows)
    return table


def keys(table):
    return [row.key for row in table.shown]


def cell(table, key, column, role=Qt.ItemDataRole.DisplayRole):
    return table.index_of(key, column).data(role)


def test_it_is_a_sound_model(qtmodeltester):
    table = table_of(ROWS)
    qtmodeltester.check(table)
    table.update(make(5, outcome=Outcome.LIKELY_AI))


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
    table = table_of(ROWS)
    table.sort(column)
    assert keys(table) == order
    table.sort(column, Qt.SortOrder.DescendingOrder)
    assert keys(table) == order[::-1]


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
    table = table_of(ROWS)
    table.set_filter(wanted)
    assert keys(table) == left


def test_a_row_says_what_to_ask_for_and_a_share_is_of_the_text():
    table = table_of([*ROWS, make(7, error=AppError("no_text")), make(8, error=AppError("no_text", "pictures"))])
    assert [cell(table, key, Column.VERDICT) for key in (3, 6, 7, 8)] == [
        "Locked: ask for an unlocked copy",
        "Not assessed: too short",
        "Empty: ask for it again",
        "Pictures only: ask for typed text",
    ]
    assert [cell(table, key, Column.SHARE) for key in (1, 2, 3)] == ["", "87% of text", ""]


def test_a_row_from_the_worker_does_not_undo_a_note_or_a_mark():
    table = table_of(ROWS)
    table.annotate(replace(ROWS[4], note="asked"))
    table.setData(table.index_of(5, Column.REVIEW), Qt.CheckState.Checked.value, Qt.ItemDataRole.CheckStateRole)
    checked = make(5, outcome=Outcome.UNCLEAR)
    table.update(checked)
    table.show_rows([checked])
    assert table.rows == [replace(checked, note="asked", reviewed=True)]


@given(st.lists(st.tuples(st.integers(0, 11), st.sampled_from(Outcome), st.floats(0, 1))), st.sampled_from(Column))
def test_the_selection_follows_its_row_as_others_arrive(arrivals, column):
    table = table_of([make(key) for key in range(12)])
    roster = Roster(SAY, table)
    table.sort(column)
    roster.choose(7)
    for key, outcome, share in arrivals:
        table.update(make(key, outcome=outcome, share=share))
    afresh = table_of(table.rows)
    afresh.sort(column)
    assert keys(table) == keys(afresh)
    assert roster.chosen == table.row_at(roster.view.currentIndex()).key == 7


def test_the_selected_row_is_hidden_by_a_new_filter_but_not_by_its_own_change():
    table = table_of(ROWS)
    roster = Roster(SAY, table)
    roster.unreviewed.click()
    roster.choose(2)
    table.annotate(replace(ROWS[1], reviewed=True))
    assert (roster.chosen, table.rowCount()) == (2, 6)
    roster.search.setText("Student")
    assert (roster.chosen, keys(table)) == (None, [4, 6, 1])
    assert roster.count.text() == SAY("roster.count", shown=3, total=6)


def test_a_burst_of_progress_is_thinned_but_each_stage_is_announced(monkeypatch):
    heard, clock = [], SimpleNamespace(monotonic=lambda: 100.0)
    monkeypatch.setattr(run, "time", clock)
    report = run.thinned(heard.append)
    for phase in (Phase.READING, Phase.CHECKING):
        for done in range(1000):
            report(ScanProgress(phase, done))
    clock.monotonic = lambda: 101.0
    report(ScanProgress(Phase.CHECKING, 1000))
    assert [(one.phase, one.done) for one in heard] == [("reading", 0), ("checking", 0), ("checking", 1000)]


def test_time_left():
    assert progress_words(SAY, ScanProgress(Phase.CHECKING, 3, 30, 170)) == "Checked 3 of 30 · about 3 min left"

"""The real dialog, when the store or the disk fails. Essays too short to assess keep the models out of it."""

import shutil
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from detector_app.errors import AppError
from detector_app.gui.classes.dialog import ClassDialog
from detector_app.llm.cache import ReplyCache
from detector_app.scans.store import Store
from tests.conftest import ROOT
from tests.gui.classes.driving import PATIENCE, GatedEngine, answer, checked, export, on_show, told
from tests.limits import read_only

NOTE = "월요일에 초안 확인 " * 400

CHILD = """
import os, sys
from pathlib import Path
from detector_app.engine.check import Engine
from PySide6.QtWidgets import QApplication, QMessageBox
from detector_app.gui.classes import run
from detector_app.gui.main_window import MainWindow
from detector_app.models.installed import ModelFolder
from detector_app.paths import models_dir
from tests.gui.classes.driving import export, on_show

def settle():
    while dialog.page.run.worker.busy or dialog.history.worker.busy:
        application.processEvents()

application, path = QApplication([]), Path(sys.argv[1])
window = MainWindow(Engine(ModelFolder(models_dir())))
window.show()
dialog = window.open_class([path])
settle()
"""
KILLED = """
def stand_still(*arguments):
    print("here", flush=True)
    sys.stdin.read()

check = Engine.check
Engine.check = lambda self, request, cancel: (stand_still if "FATAL" in request.text else check)(self, request, cancel)
run.alike_pairs = stand_still
dialog.form.start_button.click()
settle()
"""
EXPORTS = """
dialog.history.open_button.click()
settle()
dialog.page.roster.view.selectRow(0)
for kind, name in (("xlsx", "a.xlsx"), ("csv", "a.csv"), ("every", ""), ("chosen", "a.pdf")):
    export(dialog, kind, path / name)
    settle()
    print(on_show(dialog, QMessageBox).text())
    on_show(dialog, QMessageBox).reject()
"""


@pytest.fixture
def folder(tmp_path):
    (made := tmp_path / "1학년 논술").mkdir()
    for number, name in enumerate(("홍길동", "김철수", "이영희"), 1):
        (made / f"1030{number} {name}.txt").write_text(f"Essay number {number} is short.")
    return made


def fill_the_disk(dialog, home):
    """Triggers make every change need more room than SQLite may take. Returns what frees it."""
    connection = dialog._store._database._connection
    connection.executescript("""
        CREATE TABLE ballast (data);
        CREATE TRIGGER changed AFTER UPDATE ON essays BEGIN INSERT INTO ballast VALUES (zeroblob(99999)); END;
        CREATE TRIGGER begun AFTER INSERT ON scans BEGIN INSERT INTO ballast VALUES (zeroblob(99999)); END;
        PRAGMA max_page_count = 1""")
    return lambda: connection.executescript("PRAGMA max_page_count = 99999")


def remove_the_folder(dialog, home):
    if sys.platform == "win32":
        pytest.skip("Windows keeps a folder with an open file in it")
    shutil.rmtree(home)


def damage_the_file(dialog, home):
    with (home / "scans.sqlite").open("r+b") as file:
        file.write(b"\xff" * 8192)


def delete_in_a_second_copy(dialog, home):
    with closing(Store.on_disk()) as other:
        other.delete(other.scans()[0].key, ReplyCache(home / "replies"))


@pytest.fixture
def half_done(qtbot, open_window, begin, folder, models):
    """A scan with its second essay in hand."""

    def begun(language):
        engine = GatedEngine(models, 1)
        window = open_window(language, engine=engine)
        dialog = begin(window, folder)
        qtbot.waitUntil(lambda: engine.begun == 2 and checked(dialog.page) == 1, timeout=PATIENCE)
        dialog.page.roster.choose(dialog.page.table.rows[0].key)
        return SimpleNamespace(dialog=dialog, page=dialog.page, say=window.say, gate=engine.gate)

    return begun


def stored_notes():
    with closing(Store.on_disk()) as store:
        return [row.note for row in store.rows(store.scans()[0].key)]


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize(
    ("fault", "code"),
    [
        (fill_the_disk, "cannot_write"),
        (remove_the_folder, "scans_gone"),
        (damage_the_file, "scans_damaged"),
        (delete_in_a_second_copy, "scan_deleted"),
    ],
)
def test_a_failing_store_stops_the_scan_and_loses_no_note(qtbot, half_done, home, language, fault, code):
    scan = half_done(language)
    dialog, page, say = scan.dialog, scan.page, scan.say
    advice = say.error(AppError(code, str(home / "scans.sqlite")))
    fault(dialog, home)
    scan.gate.release(9)
    assert told(qtbot, dialog).startswith(advice)
    assert (checked(page), len(page.table.rows), page.bar.cancel.isVisible()) == (1, 3, False)

    page.review.note.setPlainText(NOTE)
    dialog.reject()
    assert advice in told(qtbot, dialog)
    assert advice in page.review.problem.text()
    assert (dialog.isVisible(), page.review.note.toPlainText()) == (True, NOTE)
    QGuiApplication.clipboard().clear()
    dialog.reject()
    qtbot.waitUntil(lambda: on_show(dialog, QMessageBox) is not None, timeout=PATIENCE)
    answer(dialog, say("review.leave"))
    assert (dialog.isVisible(), QGuiApplication.clipboard().text()) == (False, f"1-3-1 홍길동: {NOTE}")


def test_once_there_is_room_the_note_is_saved_unasked_and_the_scan_resumes(qtbot, half_done, settle, home):
    scan = half_done("en")
    free_the_disk = fill_the_disk(scan.dialog, home)
    scan.gate.release(9)
    assert "choose Resume" in told(qtbot, scan.dialog)
    scan.page.review.note.setPlainText(NOTE)
    qtbot.waitUntil(scan.page.review.problem.isVisible, timeout=PATIENCE)
    export(scan.dialog, "notes", None)
    assert QGuiApplication.clipboard().text().endswith(NOTE)
    free_the_disk()
    qtbot.waitUntil(scan.page.review.problem.isHidden, timeout=PATIENCE)
    assert stored_notes() == [NOTE, "", ""]
    scan.page.bar.check.click()
    assert checked(settle(scan.dialog).page) == 3


def test_the_window_answers_while_a_second_copy_holds_the_store(qtbot, half_done, home):
    scan = half_done("en")
    with closing(sqlite3.connect(home / "scans.sqlite")) as other:
        other.execute("BEGIN IMMEDIATE")
        scan.page.review.note.setPlainText("first")
        scan.dialog.reject()
        assert told(qtbot, scan.dialog) == scan.say("review.really_leave")
        scan.page.review.note.setPlainText("second")
    with qtbot.waitSignal(scan.page.review.worker.updated, check_params_cb=lambda row: row.note == "second"):
        pass
    assert stored_notes() == ["second", "", ""]


def test_a_scan_that_cannot_begin_keeps_the_assignment(qtbot, open_window, settle, folder, home):
    dialog = settle(open_window().open_class([folder]))
    dialog.form.assignment.setPlainText("Describe your summer.")
    fill_the_disk(dialog, home)
    dialog.form.start_button.click()
    assert "disk space" in told(qtbot, dialog)
    assert (dialog.form.isVisible(), dialog.form.plan().assignment) == (True, "Describe your summer.")


def test_cancel_and_closing_do_not_wait_for_work_that_cannot_stop(qtbot, open_window, begin, folder, models):
    engine, entered, may_end = GatedEngine(models, 0), threading.Event(), threading.Event()
    ended = []

    def check(request, cancel):
        entered.set()
        ended.append(may_end.wait(5))
        cancel.check()

    engine.check = check
    dialog = begin(open_window(engine=engine), folder)
    qtbot.waitUntil(entered.is_set, timeout=PATIENCE)
    dialog.page.bar.cancel.click()
    assert dialog.page.bar.check.isVisible()
    dialog.reject()
    assert (dialog.isVisible(), ended) == (False, [])
    may_end.set()


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_a_table_export_shows_its_progress_and_can_be_cancelled(qtbot, open_window, begin, settle, folder, kind):
    dialog, may_go_on = settle(begin(open_window(), folder)), threading.Event()
    evidence, bar = dialog._store.evidence, dialog.page.bar
    dialog._store.evidence = lambda key: may_go_on.wait(PATIENCE) and evidence(key)
    export(dialog, kind, folder.with_name("table"))
    qtbot.waitUntil(lambda: bar.status.text() == "Exporting: 0 of 3")
    bar.cancel.click()
    may_go_on.set()
    assert on_show(settle(dialog), QMessageBox) is None
    assert not folder.with_name("table").exists()


@pytest.mark.parametrize(("last", "listed"), [("FATAL.", "Unfinished: 2 of 3"), ("Harmless.", "Unfinished")])
def test_a_killed_scan_is_offered_for_resuming(open_window, settle, folder, models, last, listed):
    """It is killed in its last essay, or after that, as it compares them."""
    max(folder.iterdir()).write_text(last)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", CHILD + KILLED, folder], cwd=ROOT, text=True, **pipes) as child:
        assert child.stdout.readline() == "here\n"
        child.kill()
    engine = GatedEngine(models, 9)
    window = open_window(engine=engine)
    window.class_button.click()
    dialog = settle(on_show(window, ClassDialog))
    assert (dialog.history.model.item(0, 2).text(), dialog.history.resume_button.isVisible()) == (listed, True)
    dialog.history.resume_button.click()
    assert (checked(settle(dialog).page), engine.checks) == (3, last == "FATAL.")
    dialog.page.bar.back.click()
    assert (settle(dialog).history.model.item(0, 2).text(), dialog.history.resume_button.isVisible()) == ("3", False)


def test_every_export_to_a_read_only_folder_says_what_to_do(open_window, begin, settle, folder, tmp_path):
    settle(begin(open_window(), folder)).reject()
    (out := tmp_path / "reports").mkdir()
    command = [*read_only(out), sys.executable, "-c", CHILD + EXPORTS, out]
    messages = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout.splitlines()
    assert [str(out) in message and "you may write there" in message for message in messages] == [True] * 4
    assert not any(out.iterdir())


@pytest.mark.parametrize("language", ["en", "ko"])
def test_an_export_to_a_vanished_drive_can_be_made_elsewhere(
    qtbot, open_window, begin, settle, folder, tmp_path, language
):
    window = open_window(language)
    dialog = settle(begin(window, folder))
    dialog.page.roster.view.selectRow(0)
    dialog.page.review.note.setPlainText("just typed")
    (drive := tmp_path / "drive").touch()  # Like a missing drive, it cannot be made a folder again.
    export(dialog, "csv", drive / "class.csv")
    assert told(qtbot, dialog) == window.say.error(AppError("report_unwritable", str(drive / "class.csv")))
    export(dialog, "csv", tmp_path / "class.csv")
    told(qtbot, dialog)
    assert "just typed" in (tmp_path / "class.csv").read_text("utf-8-sig")

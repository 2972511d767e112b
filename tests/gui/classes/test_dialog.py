"""The real dialog on the real models. Every essay here is model-written."""

import csv
import io
import re
import threading
import zipfile

import pypdfium2
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QMessageBox
from python_calamine import CalamineWorkbook

from detector_app.documents.sheets import Columns
from detector_app.engine.check import Engine
from detector_app.gui.classes.dialog import ClassDialog
from detector_app.gui.classes.table_model import Column
from detector_app.gui.consent_dialog import ConsentDialog
from detector_app.gui.models_dialog import ModelsDialog
from detector_app.gui.settings_dialog import SettingsDialog
from detector_app.models.installed import ModelFolder
from tests.gui.classes.driving import PATIENCE, GatedEngine, answer, checked, export, on_show, told

SHEET = "Write about a subject of your choice, and hand in your work by Friday at noon."


def test_a_class_from_the_drop_to_the_evidence(qtbot, open_window, begin, settle, make_class, essays):
    folder = make_class(6, f"{SHEET}\n\n")
    (folder / "10307 강민지.docx").write_bytes(b"PK\x03\x04 cut off")
    window = open_window()
    dialog = settle(begin(window, folder))
    page, say = dialog.page, window.say
    first, second, *_, bad = page.table.rows
    assert checked(page) == 6
    assert "flagged as likely AI" in page.summary.chance.text()
    assert dialog.minimumSizeHint().width() < 1346
    assert dialog.minimumSizeHint().height() < 700

    page.roster.choose(bad.key)
    assert page.evidence.message.text() == say("error.damaged")
    page.roster.choose(first.key)
    results = settle(dialog).page.evidence.results
    assert page.evidence.student.text() == "1-3-1 홍길동"
    assert results.verdict.headline.text() == page.table.index_of(first.key, Column.VERDICT).data()
    assert results.result.essay.left_out[0].of(results.result.essay.original).strip() == SHEET
    assert results.result.drops is None
    results.tabs.setCurrentWidget(results.drops)
    results.tabs.setCurrentWidget(results.passages)
    assert not page.evidence.worker.busy
    results.tabs.setCurrentWidget(results.drops)
    assert len(settle(dialog).page.evidence.results.result.drops.words) > 100
    results.tabs.setCurrentWidget(results.passages)

    chart = page.chart
    page.tabs.setCurrentWidget(chart)
    settle(dialog).grab()
    assert chart.series["chosen"].points()[0].pos().toTuple() == first.finding.point
    point = chart.canvas.mapFromScene(chart.plot.vb.mapViewToScene(QPointF(*second.finding.point)))
    qtbot.mouseClick(chart.canvas.viewport(), Qt.MouseButton.LeftButton, pos=point)
    assert page.roster.chosen == second.key
    page.roster.search.setText("이영희")
    qtbot.waitUntil(lambda: sum(len(chart.series[name].points()) for name in ("likely_ai", "unclear", "no_signs")) == 1)
    qtbot.keyClick(chart, Qt.Key.Key_Right)
    assert page.roster.chosen == page.table.rows[2].key

    page.tabs.setCurrentWidget(page.pairs)
    settle(dialog)
    assert page.pairs.list.item(0).text() == say("pairs.copy", first="1-3-1 홍길동", second="1-3-6 정하늘")
    assert all(essays[0][:60] in side.text.toPlainText() and side.in_both for side in page.pairs.sides)

    assert page.shared.text.toPlainText() == SHEET
    page.shared.switch.click()
    settle(dialog)
    assert page.shared.switch.text() == say("shared.leave_out")
    assert results.result.essay.passages[0].text.startswith(SHEET)


def test_notes_outlive_the_window_and_reach_the_reports(
    qtbot, open_window, begin, reopen, settle, make_class, tmp_path
):
    window = open_window()
    page = settle(begin(window, make_class(2))).page
    page.roster.unreviewed.click()
    page.roster.choose(page.table.rows[1].key)
    qtbot.waitUntil(page.roster.view.hasFocus)
    qtbot.keyClick(page.roster.view, Qt.Key.Key_Space)
    qtbot.keyClicks(page.review.note, "=ask <b>Monday</b>")
    with qtbot.waitSignal(page.window().finished, timeout=PATIENCE):
        page.window().reject()

    dialog = reopen(open_window())
    page = dialog.page
    assert [(row.note, row.reviewed) for row in page.table.rows] == [("", False), ("=ask <b>Monday</b>", True)]
    page.roster.choose(page.table.rows[1].key)
    (out := tmp_path / "reports").mkdir()
    for kind, name in (("xlsx", "class.xlsx"), ("csv", "class.csv"), ("every", ""), ("chosen", "one.pdf")):
        export(dialog, kind, out / name)
        assert str(out / name) in told(qtbot, dialog)
    line = CalamineWorkbook.from_path(out / "class.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()[2]
    assert {"김철수", "=ask <b>Monday</b>", page.table.index_of(page.roster.chosen, Column.VERDICT).data()} <= set(line)
    assert "김철수" in (out / "class.csv").read_text("utf-8-sig")
    assert len(list(out.glob("*.pdf"))) == 3
    assert "김철수" in pypdfium2.PdfDocument(out / "one.pdf")[0].get_textpage().get_text_range()


def test_pause_cancel_close_resume_and_rescan(qtbot, open_window, begin, reopen, settle, make_class, models, essays):
    before, engine, folder = set(threading.enumerate()), GatedEngine(models, 0), make_class(3)
    window = open_window(engine=engine)
    dialog = begin(window, folder)
    page = dialog.page
    qtbot.waitUntil(lambda: engine.begun == 1, timeout=PATIENCE)
    page.bar.pause.click()
    engine.gate.release()
    qtbot.waitUntil(lambda: checked(page) == 1, timeout=PATIENCE)
    assert (engine.begun, page.bar.status.text()) == (1, window.say("progress.paused"))
    page.bar.pause.click()
    qtbot.waitUntil(lambda: engine.begun == 2, timeout=PATIENCE)
    qtbot.keyClick(page.roster.view, Qt.Key.Key_Escape)
    assert (page.bar.check.isVisible(), page.bar.check.text()) == (True, window.say("classes.resume"))

    page.bar.check.click()
    qtbot.waitUntil(lambda: engine.begun == 3, timeout=PATIENCE)
    window.close()
    qtbot.waitUntil(lambda: set(threading.enumerate()) <= before, timeout=PATIENCE)

    engine.gate.release(9)
    dialog = reopen(open_window(engine=engine))
    page = dialog.page
    assert (checked(page), dialog.history.model.item(0, 2).text()) == (1, "Unfinished: 1 of 3")
    page.bar.check.click()
    assert (checked(settle(dialog).page), engine.checks) == (3, 3)
    assert page.bar.check.text() == window.say("classes.rescan")
    (folder / "late.txt").write_text(essays[4], "utf-8")
    page.bar.check.click()
    assert (checked(settle(dialog).page), engine.checks) == (4, 4)


def test_every_run_asks_before_it_sends(open_window, begin, reopen, settle, make_class, scripted_server):
    window = open_window(endpoint=scripted_server.endpoint)
    folder = make_class(2, "My friend 김철수 lent me a pen for this one, so I could start on time. ")
    dialog = settle(begin(window, folder, send=True))
    consent = on_show(dialog, ConsentDialog)
    assert "127.0.0.1" in consent.destination.text()
    assert consent.text.toPlainText().count("My friend [NAME]") == 2
    consent.reject()
    dialog.page.bar.check.click()
    on_show(settle(dialog), ConsentDialog).local_only.click()
    assert checked(settle(dialog).page) == 2
    dialog.reject()

    dialog = reopen(window)
    dialog.page.bar.check.click()
    assert on_show(settle(dialog), ConsentDialog) is None
    dialog.page.bar.use_endpoint.click()
    dialog.page.bar.check.click()
    consent = on_show(settle(dialog), ConsentDialog)
    assert not scripted_server.requests
    announced = int(re.search(r"about (\d+) requests", consent.destination.text())[1])
    consent.send.click()
    settle(dialog)
    assert announced / 2 < len(scripted_server.requests) <= announced
    assert not any("김철수" in request.text for request in scripted_server.requests)


def test_a_sheets_columns_are_proposed_and_can_be_changed(open_window, drop, finish, settle, tmp_path, essays):
    sheet = tmp_path / "답변.csv"
    with sheet.open("w", encoding="utf-8", newline="") as file:
        lines = [
            ("Name", "Comment", "Essay"),
            ("<b>Kim</b>", "This was fine for me.", essays[0]),
            ("Lee", "I found it very hard.", essays[1]),
        ]
        csv.writer(file).writerows(lines)
    window = open_window()
    window.essay.open_file(sheet)
    finish(window.essay)
    dialog = settle(on_show(window, ClassDialog))
    columns = dialog.form.columns
    assert (columns.name.currentText(), columns.essay.currentText()) == ("Name", "Essay")
    columns.essay.setCurrentText("Comment")
    assert dialog.form.plan().columns == {sheet: Columns(0, 1)}
    dialog.form.start_button.click()
    assert [row.finding.reason for row in settle(dialog).page.table.rows] == ["too_short"] * 2

    drop(dialog, tmp_path / "gone.xlsx")
    assert window.say("error.not_found") in settle(dialog).form.columns.problem.text()
    assert not columns.essay.isVisible()


def test_a_sheet_inside_a_zip_says_how_to_choose_its_column(open_window, begin, settle, tmp_path, essays):
    lines = io.StringIO()
    csv.writer(lines).writerows([("Name", "For", "Against"), ("Kim", *essays[:2]), ("Lee", *essays[2:4])])
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("answers.csv", lines.getvalue())
    page = settle(begin(open_window(), tmp_path / "class.zip")).page
    page.roster.view.selectRow(0)
    assert page.evidence.headline.text() == "Sheet: check it by itself"
    assert re.search("Columns B, C .* unzip it. Then drop the sheet alone", page.evidence.message.text())


def test_deleting_asks_first_and_leaves_nothing(qtbot, open_window, begin, settle, tmp_path, home):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path in paths:
        path.write_text("An unmistakable sentence.")
    dialog = settle(begin(open_window(), *paths))
    history = dialog.history
    dialog.page.bar.back.click()
    dialog.form.start_button.click()
    settle(dialog).page.bar.back.click()
    settle(dialog).history.delete_button.click()
    qtbot.keyClick(on_show(dialog, QMessageBox), Qt.Key.Key_Return)
    assert settle(dialog).history.model.rowCount() == 2
    for button, left in ((history.delete_button, 1), (history.delete_all_button, 0)):
        assert b"unmistakable" in (home / "scans.sqlite").read_bytes()
        button.click()
        answer(dialog, "Delete")
        assert settle(dialog).history.model.rowCount() == left
    assert not any(b"unmistakable" in path.read_bytes() for path in home.iterdir())
    assert all(path.exists() for path in paths)


def test_what_is_missing_is_offered(open_window, begin, make_class, tmp_path):
    dialog = begin(open_window(engine=Engine(ModelFolder(tmp_path / "models"))), make_class(1))
    on_show(dialog, ModelsDialog).reject()
    assert dialog.form.isVisible()
    dialog.form.use_endpoint.click()
    on_show(dialog, SettingsDialog).reject()
    assert not dialog.form.use_endpoint.isChecked()

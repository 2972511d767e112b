import re
import sys
import threading

import pytest
from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from detector_app.engine.check import Engine
from detector_app.gui import app
from detector_app.gui.classes.dialog import ClassDialog
from detector_app.gui.help.about import AboutDialog
from detector_app.gui.help.guide import GuideDialog
from detector_app.gui.help.self_test_dialog import SelfTestDialog
from detector_app.gui.help.unexpected import Unexpected
from detector_app.gui.models_dialog import ModelsDialog
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import KOBART
from detector_app.paths import resource
from detector_app.scans.store import Store


def test_the_sample_is_one_click_away_while_the_models_load(open_window, finish, samples):
    window = open_window("ko")
    window.load_models()
    assert window.status.text() == window.say("stage.loading")
    assert window.welcome.isVisible()
    assert not window.results.isVisible()
    window.welcome.essay_button.click()
    finish(window)
    assert not window.welcome.isVisible()
    assert window.results.isVisible()
    assert window.results.result.essay.original == samples["ko"]
    assert window.essay.source.text() == window.say("essay.sample_loaded")


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_sample_class_is_one_click_away_and_is_stored_once(open_window, finish, language):
    window = open_window(language)
    for ask in (window.welcome.class_button.click, window.help.sample_class.trigger):
        ask()
        dialog = window.findChildren(ClassDialog)[-1]
        finish(dialog.page.run)
        dialog.close()
    store = Store.on_disk()
    (scan,) = store.scans()
    reasons = [row.finding.reason for row in store.rows(scan.key)]
    store.close()
    assert (scan.total, scan.due, reasons.count("too_short")) == (8, 0, 1)


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_guide_shows_every_page_picture_and_link(open_window, language):
    window = open_window(language)
    window.help.guide.trigger()
    dialog = window.findChild(GuideDialog)
    files = sorted(resource("guide", language).glob("*.md"))
    assert dialog.pages.count() == len(files) == 4
    assert "SmartScreen" in dialog.page.toPlainText()
    for number, file in enumerate(files):
        for picture, target in re.findall(r"(!?)\[.*?\]\((.*?)\)", file.read_text("utf-8")):
            dialog.pages.setCurrentRow(number)
            if picture:
                assert dialog.page.loadResource(2, QUrl(target)).height() > 300
            else:
                dialog.page.anchorClicked.emit(QUrl(target))
                assert files[dialog.pages.currentRow()].name == target
        dialog.pages.setCurrentRow(number)
        assert dialog.page.toPlainText().startswith(dialog.pages.currentItem().text())
        assert "**" not in dialog.page.toPlainText()


def test_about_lists_qt_the_models_and_the_installed_packages(open_window, finish):
    window = open_window()
    window.help.about.trigger()
    dialog = window.findChild(AboutDialog)
    finish(dialog)
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in dialog.text.toPlainText()
    rows = {dialog.model.item(row).text().split()[0]: row for row in range(dialog.model.rowCount())}
    assert dialog.model.item(rows["BART-base"], 1).text() == "Apache-2.0"
    assert "MIT" in dialog.model.item(rows["keyring"], 1).text()
    dialog.view.selectRow(rows["keyring"])
    assert "Permission is hereby granted" in dialog.text.toPlainText()


def test_the_self_test_reports_a_failure_and_is_copied(open_window, finish, tmp_path):
    window = open_window(engine=Engine(ModelFolder(tmp_path / "none")))
    window.help.self_test.trigger()
    dialog = window.findChild(SelfTestDialog)
    finish(dialog)
    dialog.copy_button.click()
    assert dialog.status.text() == window.say("self_test.failed")
    assert "failed model xlm-r: not installed" in QGuiApplication.clipboard().text()
    assert "passed store" in QGuiApplication.clipboard().text()


def test_a_pack_goes_from_one_dialog_to_one_that_cannot_convert(
    open_window, finish, models_with_kobart, tmp_path, monkeypatch
):
    window = open_window(engine=Engine(ModelFolder(tmp_path / "models")))
    maker = ModelsDialog(window, window.say, models_with_kobart)
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getSaveFileName", lambda *_: (str(tmp_path / "팩"), ""))
    maker.pack_buttons[KOBART].click()
    finish(maker)
    monkeypatch.setitem(sys.modules, "torch", None)
    window.load_models()
    dialog = window.findChildren(ModelsDialog)[-1]
    assert dialog.intro.text() == window.say("packs.intro")
    assert dialog.import_button.isVisible()
    assert not dialog.start_button.isVisible()
    dialog.use_pack(tmp_path / "팩")
    finish(dialog)
    assert dialog.states[KOBART].text() == window.say("setup.installed")


@pytest.mark.qt_no_exception_capture
@pytest.mark.parametrize("on_thread", [False, True])
def test_an_uncaught_error_is_shown_once_and_logged_without_its_words(
    qtbot, open_window, monkeypatch, caplog, on_thread
):
    def fail():
        raise ValueError(" ".join(["a", "student's", "sentence"]))

    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    window = open_window()
    Unexpected(window, window.say).install()
    for _ in range(3):
        if on_thread:
            (thread := threading.Thread(target=fail)).start()
            thread.join()
        else:
            QTimer.singleShot(0, fail)
    qtbot.waitUntil(lambda: len(caplog.records) == 3 and bool(window.findChildren(QMessageBox)))
    QGuiApplication.processEvents()
    (box,) = window.findChildren(QMessageBox)
    assert "Something went wrong" in box.text()
    assert "ValueError" in caplog.text
    assert "student's sentence" not in caplog.text + box.text()


def test_a_start_that_fails_says_so(qapp, monkeypatch, caplog):
    told = []
    monkeypatch.setitem(sys.modules, "detector_app.models.sessions", None)
    monkeypatch.setattr(app, "start_log", lambda: None)
    monkeypatch.setattr(QMessageBox, "exec", lambda box: told.append(box.text()))
    with pytest.raises(ImportError):
        app.main()
    assert "ModuleNotFoundError" in told[0]
    assert "ModuleNotFoundError" in caplog.text

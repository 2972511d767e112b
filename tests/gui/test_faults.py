"""What must not mislead the teacher or lose their text, in the real window."""

import os
import sqlite3
import subprocess
import sys
import threading
import unicodedata
from contextlib import closing

import pytest
from PySide6.QtCore import QEvent, QMimeData, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QHelpEvent, QTextCursor
from PySide6.QtWidgets import QLabel, QMessageBox, QToolTip, QWidget

from detector_app.engine.check import Engine
from detector_app.engine.ensemble import disagreements
from detector_app.errors import AppError
from detector_app.gui.main_window import MainWindow
from detector_app.gui.models_dialog import ModelsDialog
from detector_app.gui.settings_dialog import SettingsDialog
from detector_app.llm.endpoint import Endpoint
from detector_app.llm.keys import KeyStore
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import DEFAULT_MODELS, XLMR
from detector_app.settings import Settings, save_settings
from detector_app.signals.base import Signal
from detector_app.text.essay import MAX_CHARACTERS
from detector_app.text.spans import Span
from detector_app.wording.catalogue import Wording
from tests.gui.driving import consent_of, marks, tab
from tests.limits import read_only
from tests.servers import Reply, ScriptedServer, competent, failure


def told(window):
    return [box.text() for box in window.findChildren(QMessageBox) if box.isVisible()]


def labels_with(markup, window):
    """Those that show it, having made sure that nothing would take it for markup."""
    window.grab()
    assert not [widget for widget in window.findChildren(QWidget) if markup in widget.toolTip()]
    found = [label for label in window.findChildren(QLabel) if markup in label.text()]
    assert {label.textFormat() for label in found} == {Qt.TextFormat.PlainText}
    return found


def test_markup_from_anywhere_stays_text_and_fetches_nothing(open_window, finish, drop, samples, tmp_path):
    def answer(request):
        if request.path.endswith("/models"):
            return Reply({"data": [{"id": markup}]})
        return f"{competent(request)} {markup}" if request.task == "reference" else competent(request)

    with ScriptedServer() as pictures, ScriptedServer(answer) as service:
        markup = f"<b><img/src={pictures.origin}/a.png></b>"
        window = open_window("en", Endpoint(service.endpoint.base_url, markup))
        essay, text = window.essay, f"{markup} " + "\n".join(samples["en"].split("\n\n")[:2])
        file = tmp_path / ("&amp;.txt" if os.name == "nt" else "<img src=a.png>.txt")
        file.write_text("An essay.")
        drop(window, file)
        finish(essay)
        assert labels_with(file.name, window) == [essay.source]

        for editor, plain in ((essay.editor, text), (essay.assignment, f"Discuss {markup}")):
            rich = QMimeData()
            rich.setText(plain)
            rich.setHtml(f'<img src="{pictures.origin}/b.png">{plain}')
            QGuiApplication.clipboard().setMimeData(rich)
            editor.selectAll()
            editor.paste()
            assert editor.toPlainText() == plain
        QGuiApplication.clipboard().clear()
        essay.check_button.click()
        consent = consent_of(window, finish)
        assert labels_with(markup, consent) == [consent.destination]
        assert consent.text.toPlainText().count(pictures.origin) == 2
        consent.send.click()
        finish(window)
        for name in ("passages", "drops", "rewrite", "reference"):
            assert (pictures.origin if name == "rewrite" else markup) in tab(window, name).text.toPlainText()
            window.grab()
        assert {window.results.rewrite.caption, window.results.reference.caption} <= {*labels_with(markup, window)}

        window.open_settings()
        form = window.findChild(SettingsDialog).endpoint_form
        form.list_button.click()
        finish(form)
        assert form.model.itemText(0) == markup
        window.show_failure(AppError("cannot_write", markup))
        assert labels_with(markup, window.findChild(QMessageBox))
        assert not pictures.requests


def test_emoji_and_decomposed_hangul_shift_no_mark_hover_or_click(
    qtbot, open_window, paste_and_check, finish, samples, scripted_server
):
    def pieces(spans):
        return [line for span in sorted(spans, key=lambda s: s.start) for line in span.of(text).split("\n") if line]

    text = unicodedata.normalize("NFD", "\n".join(samples["ko"].split("\n\n")[:3])).replace(" ", " 😀👩‍🏫 ", 1)
    window = open_window("ko", scripted_server.endpoint)
    paste_and_check(window, text).send.click()
    finish(window)
    result = window.results.result
    passages, last = result.essay.passages, result.drops.words[-1]
    assert result.highlights[-1].end > len(text) // 2
    assert marks(tab(window, "passages"), lambda form: form.fontUnderline()) == pieces(result.highlights)
    disputed = pieces(passages[found.passage].span for found in disagreements(result))
    assert marks(tab(window, "ensemble"), lambda form: form.toolTip()) == disputed != []
    for pair in result.judged(Signal.REFERENCE).closest:
        assert pair.essay.of(text) in tab(window, "reference").text.toPlainText()
        assert pair.essay.of(text).endswith(unicodedata.normalize("NFD", "다."))

    view = tab(window, "drops")
    assert marks(view, lambda form: form.toolTip()) == pieces(word.span for word in result.drops.words)
    for step in ("End", "Left", "Left"):
        view.text.moveCursor(QTextCursor.MoveOperation[step])
    point = view.text.cursorRect().center()
    QGuiApplication.sendEvent(view.text.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, view.mapToGlobal(point)))
    assert QToolTip.text() == window.say("drops.tooltip", drop=round(last.drop, 1))
    QToolTip.hideText()

    scatter = tab(window, "scatter")
    for passage in passages:
        qtbot.keyClick(scatter, Qt.Key.Key_Right)
        assert window.essay.editor.textCursor().selection().toPlainText() == passage.span.of(text)


@pytest.mark.parametrize(
    ("language", "reply", "code"),
    [("en", failure(429), "endpoint_rate_limit"), ("ko", failure(503, "<h1>Down</h1>"), "endpoint_unreachable")],
)
def test_a_failing_endpoint_leaves_the_local_verdict(
    open_window, paste_and_check, finish, samples, scripted_server, language, reply, code
):
    scripted_server.handler = lambda request: reply
    window, seen = open_window(language, scripted_server.endpoint), []
    consent = paste_and_check(window, "\n".join(samples["en"].split("\n\n")[:2]))
    window.worker.updated.connect(lambda update: seen.append(getattr(update, "verdict", None)))
    consent.send.click()
    finish(window)
    local, card = next(filter(None, seen)), window.results.verdict
    assert local.score is not None
    assert window.results.result.verdict == local
    assert card.headline.text() == window.say(f"outcome.{local.outcome}")
    assert window.say("note.endpoint_error", message=window.say(f"error.{code}")) in card.notes.text()


@pytest.mark.parametrize(("language", "length"), [("en", 30 * MAX_CHARACTERS), ("ko", MAX_CHARACTERS - 1)])
def test_a_paste_past_the_limit_changes_nothing(open_window, language, length):
    window = open_window(language)
    window.essay.editor.insertPlainText("What was there.")
    QGuiApplication.clipboard().setText("x" * length)
    window.essay.editor.paste()
    QGuiApplication.clipboard().clear()
    assert window.essay.content()[0] == "What was there."
    assert told(window) == [window.say("error.too_large_pasted")]


def test_half_of_an_emoji_on_the_clipboard_shifts_no_selection(open_window):
    essay = open_window().essay
    QGuiApplication.clipboard().setText("\ud83d one two")
    essay.editor.paste()
    start = essay.content()[0].index("two")
    essay.select(Span(start, start + 3))
    assert essay.editor.textCursor().selectedText() == "two"


def test_the_window_lives_while_another_copy_holds_the_stored_scans(open_window, home):
    window = open_window()
    window.open_class([]).close()
    with closing(sqlite3.connect(home / "scans.sqlite")) as other:
        other.execute("BEGIN EXCLUSIVE")
        QTimer.singleShot(0, other.rollback)
        assert window.open_class([]).isVisible()


def test_a_keyring_that_is_slow_to_answer_holds_nothing_up(qtbot, open_window, finish, scripted_server, monkeypatch):
    unlocked = threading.Event()
    monkeypatch.setattr(KeyStore, "get", lambda *_: "sk-stored" if unlocked.wait(20) else "")
    window = open_window("en", scripted_server.endpoint)
    window.open_settings()
    form = window.findChild(SettingsDialog).endpoint_form
    form.list_button.click()
    unlocked.set()
    finish(form)
    qtbot.waitUntil(lambda: form.key.text() == "sk-stored")
    assert scripted_server.requests[0].headers["authorization"] == "Bearer sk-stored"


def test_damaged_settings_are_kept_and_named(qtbot, engine, home):
    home.mkdir()
    (home / "settings.json").write_text('{"language": "k')
    window = MainWindow(engine)
    qtbot.addWidget(window)
    window.show()
    (kept,) = home.rglob("*settings.json*")
    assert kept.read_text() == '{"language": "k'
    assert told(window) == [window.say("error.settings_damaged", detail=kept)]


START = """
import sys
from detector_app.gui import app
from PySide6.QtWidgets import QApplication, QMessageBox

def use(application):
    (window,) = (widget for widget in application.topLevelWidgets() if hasattr(widget, "essay"))
    {steps}
    print(*(box.text() for box in window.findChildren(QMessageBox)), sep="\\n")
    window.close()

QApplication.exec = use
QMessageBox.exec = lambda box: None  # A start that fails must not wait for a click.
app.main()
"""


def another_copy(*steps):
    return [sys.executable, "-X", "utf8", "-c", START.format(steps="; ".join(steps))]


def test_a_read_only_home_is_explained_at_the_start_and_at_each_refusal(home):
    save_settings(Settings(language="ko"))
    before, say = (home / "settings.json").read_bytes(), Wording("ko")
    steps = another_copy("window.open_settings()", "application.activeModalWidget().accept()", "window.open_class([])")
    run = subprocess.run([*read_only(home), *steps], capture_output=True, encoding="utf-8", check=True)
    start, saving, scans = run.stdout.splitlines()
    assert start == say("error.home_unwritable", detail=home)
    assert saving == f"{say('error.cannot_write', detail=home / 'settings.json')} {say('settings.until_closed')}"
    assert scans == say("error.cannot_write", detail=home / "scans.sqlite")
    assert (home / "settings.json").read_bytes() == before


@pytest.mark.parametrize(("language", "converts"), [("ko", True), ("en", False)])
def test_a_truncated_model_is_named_with_the_way_to_mend_it(
    open_window, models, tmp_path, monkeypatch, language, converts
):
    copy = ModelFolder(tmp_path / "models")
    for spec in (spec for spec in DEFAULT_MODELS if spec.required):
        found = models.find(spec)
        copy.export_path(spec, found.manifest).mkdir(parents=True)
        copy.manifest_path(spec).write_text(found.manifest.model_dump_json())
        for name, size in found.manifest.file_sizes.items():
            with (copy.export_path(spec, found.manifest) / name).open("wb") as file:
                file.truncate(size // 2 if spec is XLMR else size)
    if not converts:
        monkeypatch.setitem(sys.modules, "torch", None)
    window = open_window(language, engine=Engine(copy))
    window.load_models()
    dialog, say = window.findChild(ModelsDialog), window.say
    needed = say("setup.again", model="XLM-R") if converts else say("error.cannot_convert", detail="XLM-R")
    assert dialog.status.text() == needed
    assert dialog.start_button.isVisible() == converts


def test_beside_a_second_copy_that_is_installing_the_teacher_is_told_to_wait(open_window, finish, tmp_path):
    steps = another_copy(
        "from detector_app.models.install import sole_installer",
        "window.open_class([])",
        "(installing := sole_installer(window._engine.models)).__enter__()",
        "print(flush=True)",
        "sys.stdin.read()",
    )
    environment = os.environ | {"ESSAYLENS_MODELS": str(tmp_path / "models")}
    with subprocess.Popen(steps, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment) as other:
        other.stdout.readline()
        window = open_window(engine=Engine(ModelFolder(tmp_path / "models")))
        assert window.open_class([]).close()
        window.load_models()
        dialog = window.findChild(ModelsDialog)
        assert dialog.status.text() == window.say("setup.first")
        dialog.use_folder(XLMR, tmp_path)
        finish(dialog)
        assert dialog.status.text() == window.say("error.install_busy")
        assert not told(window)
        assert other.communicate()[0].strip() == b""

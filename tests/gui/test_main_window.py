"""The real window on the real models."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QMessageBox

from detector_app.engine.result import Result
from detector_app.gui.drops_view import DropsView
from detector_app.signals.base import Signal
from detector_app.signals.cohesiveness import Drops, WordDrop
from detector_app.text.essay import prepare
from detector_app.text.segments import words
from detector_app.verdict.decide import Outcome, Verdict
from detector_app.wording.catalogue import Wording
from tests.gui.driving import consent_of, tab


@pytest.mark.parametrize("language", ["ko", "en"])
def test_from_paste_to_verdict_and_evidence(qtbot, open_window, paste_and_check, finish, samples, language):
    window = open_window(language)
    text = '😀 <b>"<img src=x>"</b> ' + samples[language]
    paste_and_check(window, text)
    finish(window)
    results, say = window.results, window.say
    assert results.verdict.headline.text() == say("outcome.likely_ai")
    assert "100" in results.verdict.error_rate.text()
    assert results.signals.offer.isVisible()
    assert tab(window, "passages").text.toPlainText() == tab(window, "drops").text.toPlainText() == text

    cursor = QTextCursor(results.drops.text.document())
    cursor.setPosition(results.drops.text.document().characterCount() - 4)
    assert cursor.charFormat().toolTip() == say("drops.tooltip", drop=round(results.result.drops.words[-1].drop, 1))

    assert tab(window, "rewrite").caption.text() == say("tab.no_endpoint")
    scatter = tab(window, "scatter")
    assert scatter.series.keys() == {"people", "models", "essay", "passages"}
    assert scatter.caption.text() == say("scatter.no_endpoint", scorer=results.result.drops.model)
    scatter.grab()
    point = scatter.plot.vb.mapViewToScene(scatter.series["passages"].points()[-1].pos())
    qtbot.mouseClick(scatter.canvas.viewport(), Qt.MouseButton.LeftButton, pos=scatter.canvas.mapFromScene(point))
    selected = window.essay.editor.textCursor().selection().toPlainText()
    assert selected == results.result.essay.passages[-1].span.of(text)
    assert window.minimumSizeHint().width() < 1366
    assert window.minimumSizeHint().height() < 700

    assert not results.stale.isVisible()
    qtbot.keyClicks(window.essay.editor, "x")
    assert results.stale.isVisible()


@pytest.mark.parametrize("language", ["ko", "en"])
def test_a_real_weak_server_is_shown_and_not_counted(
    open_window, paste_and_check, finish, samples, real_server, language, monkeypatch
):
    # So weak a model runs on to any limit, which takes minutes on a processor.
    monkeypatch.setattr("detector_app.llm.prompts._room_for", lambda *_: 110 if language == "en" else 30)
    monkeypatch.setattr("detector_app.llm.client._THINKING_TOKENS", 0)
    window = open_window(language, real_server)
    text = "\n".join(samples[language].split("\n\n")[:2])
    paste_and_check(window, text).send.click()
    finish(window)
    result = window.results.result
    assert result.endpoint.generations is not None
    assert not result.endpoint.passed_echo_check
    assert result.verdict.score is not None
    assert len(result.verdict.contributions) == 2
    reasons = [window.say(f"not_counted.{why}") for why in ("weak_endpoint", "no_reply")]
    assert window.results.signals.effects[Signal.REGENERATION].text() in reasons
    if language == "en":
        assert real_server.model in tab(window, "rewrite").caption.text()


def test_nothing_is_sent_before_consent(open_window, paste_and_check, finish, samples, scripted_server):
    window = open_window("en", scripted_server.endpoint)
    consent = paste_and_check(window, f"Name: Jane Doe\n{samples['en']} I, Jane Doe, think so too.")
    assert "127.0.0.1" in consent.destination.text()
    assert "[NAME]" in consent.text.toPlainText()
    assert "Jane" not in consent.text.toPlainText()
    consent.local_only.click()
    finish(window)
    assert window.results.result.verdict.score is not None
    assert not scripted_server.requests

    window.essay.check_button.click()
    consent_of(window, finish).send.click()
    finish(window)
    assert {"continuation", "rewritten"} <= tab(window, "scatter").series.keys()
    assert "Indeed," in tab(window, "rewrite").text.toPlainText()
    assert "Education shapes" in tab(window, "reference").text.toPlainText()


def test_cancel_keeps_the_verdict_that_has_come(qtbot, open_window, paste_and_check, samples, scripted_server):
    scripted_server.handler = scripted_server.hang
    window = open_window("en", scripted_server.endpoint)
    paste_and_check(window, samples["en"]).send.click()
    qtbot.waitUntil(lambda: window.results.result is not None, timeout=600_000)
    window.cancel_button.click()
    assert not window.worker.busy
    assert window.results.verdict.headline.text() == window.say("outcome.likely_ai")
    assert window.results.signals.effects[Signal.REFERENCE].text() == window.say("not_counted.no_reply")


def test_closing_in_mid_run_leaves_no_thread(qtbot, open_window, paste_and_check, samples):
    before = set(threading.enumerate())
    window = open_window()
    paste_and_check(window, samples["en"] * 100)
    qtbot.waitUntil(lambda: window.status.text() == window.say("stage.reading"), timeout=600_000)
    window.close()
    assert set(threading.enumerate()) <= before
    assert window.results.result is None


def test_the_first_screen_comes_back_when_a_check_ends_with_nothing(open_window, paste_and_check, samples):
    window = open_window()
    paste_and_check(window, samples["en"])
    assert window.results.verdict.headline.text() == window.say("result.checking")
    assert not window.welcome.isVisible()
    window.cancel_button.click()
    assert window.welcome.isVisible()


def test_the_samples_assignment_goes_with_the_sample_and_the_teachers_stays(open_window):
    essay = open_window().essay
    for added in ("", " In 300 words."):
        essay.load_sample("en")
        essay.assignment.insertPlainText(added)
        _, assignment = essay.content()
        essay.editor.replace_all("A student's essay.")
        assert assignment
        assert essay.content()[1] == (assignment if added else "")


def test_a_long_word_map_is_filled_in_between_events_and_keeps_the_readers_place(qtbot, samples):
    essay = prepare("\n\n".join([samples["en"]] * 20))
    drops = Drops("made up", (tuple(WordDrop(span, span.start % 20) for span in words(essay.original)),))
    result, view = Result(essay, Verdict(Outcome.NO_SIGNS, None), drops=drops), DropsView(Wording("en"))
    qtbot.addWidget(view)
    view.show()
    view.show_result(result)
    assert 0 < len(view.text.toPlainText()) < len(essay.original) / 2
    qtbot.waitUntil(lambda: not view.filling.isActive(), timeout=600_000)
    assert view.text.toPlainText() == essay.original
    view.text.verticalScrollBar().setValue(30)
    view.show_result(replace(result, continuation_cohesiveness=1.0))
    assert view.text.verticalScrollBar().value() == 30


def test_a_dropped_file_can_be_undone_and_a_bad_one_loses_nothing(open_window, drop, finish, tmp_path, samples):
    window = open_window()
    editor = window.essay.editor
    editor.insertPlainText("typed")
    (tmp_path / "글.md").write_text(samples["ko"], "cp949")
    for name in ("글.md", "gone.txt"):
        drop(editor, tmp_path / name)
        finish(window.essay)
        assert editor.toPlainText() == samples["ko"]
    assert window.findChild(QMessageBox).text() == window.say("error.not_found")
    editor.undo()
    assert editor.toPlainText() == "typed"


def test_a_dropped_document_is_read_off_the_windows_thread(open_window, drop, finish, tmp_path):
    window = open_window()
    (tmp_path / "essay.rtf").write_text(r"{\rtf1\ansi A {\b bold} claim.\par}")
    drop(window, tmp_path / "essay.rtf")
    assert window.essay.source.text() == "Reading essay.rtf…"
    finish(window.essay)
    assert window.essay.content()[0] == "A bold claim.\n"

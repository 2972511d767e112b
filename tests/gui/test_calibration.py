import json
from dataclasses import replace

import pytest
from PySide6.QtWidgets import QMessageBox

from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine, Request
from detector_app.engine.ensemble import disagreements, essay_reading
from detector_app.engine.shelf import profile_names
from detector_app.gui.calibration.dialog import CalibrationDialog
from detector_app.gui.consent_dialog import ConsentDialog
from detector_app.gui.settings_dialog import SettingsDialog
from detector_app.llm.client import LlmClient
from detector_app.scans.drops import with_drops
from detector_app.scans.model import Plan
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store
from detector_app.settings import load_settings
from detector_app.signals.base import Signal
from detector_app.text import segments
from tests.gui.driving import marks


@pytest.fixture
def calibrating(open_window, models, tmp_path, samples, drop):
    def opened(endpoint=None):
        window = open_window(endpoint=endpoint, engine=Engine(models))
        window.open_settings()
        settings = window.findChild(SettingsDialog)
        settings.profile_form.calibrate_button.click()
        dialog = window.findChild(CalibrationDialog)
        (tmp_path / "Jane Doe.txt").write_text(samples["en"].replace(" I ", " Jane Doe ", 1) + " Ask Jane Doe.")
        drop(dialog, tmp_path / "Jane Doe.txt")
        return window, settings, dialog

    return opened


def test_a_profile_is_made_chosen_used_and_not_replaced_unasked(calibrating, finish, tmp_path):
    window, settings, dialog = calibrating()
    assert not dialog.save_button.isEnabled()
    dialog.form.start_button.click()
    finish(dialog)
    assert "would have flagged 1 of them" in dialog.report.toPlainText()
    dialog.name.setText("Year 9")
    dialog.save_button.click()
    form = settings.profile_form
    form.export_file(tmp_path / "copy")
    form.import_file(tmp_path / "copy")
    finish(form)
    assert "Replace it?" in form.findChild(QMessageBox).text()
    form.findChild(QMessageBox).reject()

    scorers = settings.scorer_form
    scorers.boxes["th"].setCurrentIndex(scorers.boxes["th"].findData("wangchanberta"))
    assert "tokenizer.json" in scorers.status.text()
    assert (scorers.download_button.isVisible(), scorers.folder_button.isVisible()) == (False, True)
    settings.save_button.click()
    saved = load_settings()[0]
    assert (profile_names(), saved.profile, saved.scorers) == (["Year 9"], "Year 9", {"th": "wangchanberta"})
    result = window._engine.check(Request((tmp_path / "Jane Doe.txt").read_text()))
    window.results.show_result(result)
    assert result.verdict.outcome == "no_signs"
    assert "Year 9" in window.results.verdict.notes.text()


def test_nothing_is_sent_before_consent(calibrating, finish, scripted_server, monkeypatch):
    monkeypatch.setattr("detector_app.calibration.counterparts.ESSAYS_NEEDED", 1)
    _, _, dialog = calibrating(scripted_server.endpoint)
    dialog.form.use_endpoint.setChecked(True)
    dialog.form.start_button.click()
    finish(dialog)
    consent = dialog.findChild(ConsentDialog)
    assert "requests" in consent.destination.text()
    assert ("[NAME]" in consent.text.toPlainText(), "Jane" in consent.text.toPlainText()) == (True, False)
    consent.reject()
    assert (scripted_server.requests, dialog.worker.busy) == ([], False)


def test_the_ensemble_has_its_own_reading_and_marks_the_largest_delta(open_window, engine, samples, scripted_server):
    text = " ".join(samples["en"].split()[:150])
    result = engine.check(Request(text, "Write.", LlmClient(scripted_server.endpoint, None), details=True))
    found, rewritten = essay_reading(result), result.shown(Signal.REGENERATION)
    assert found.reading == found.ensemble.read(result.shown(Signal.COHESIVENESS).value, rewritten.mean.first)
    last = len(rewritten.by_passage) - 1
    odd = replace(rewritten, by_passage=(*rewritten.by_passage[:last], replace(rewritten.mean, first=-9.0)))
    result = replace(result, readings=tuple(odd if one is rewritten else one for one in result.readings))
    assert last > 0
    assert [one.passage for one in disagreements(result)] == [last]

    pane = open_window().results
    pane.show_result(result)
    pane.tabs.setCurrentWidget(pane.ensemble)
    assert f"{found.reading.weighted:+.2f}" in pane.ensemble.reading.text()
    underlined = marks(pane.ensemble, lambda form: form.fontUnderline())
    assert underlined == [result.essay.passages[last].span.of(text)]


def test_thai_shows_its_evidence_from_a_stored_scan_and_gets_no_verdict(
    open_window, engine, scripted_server, tmp_path, pytestconfig
):
    line = (pytestconfig.rootpath / "corpus" / "mirrors" / "th-01.jsonl").read_text("utf-8").split("\n")[0]
    text = " ".join(json.loads(line)["text"].split())[:260]
    (tmp_path / "ไทย.txt").write_text(text, "utf-8")
    store = Store()
    scanner = Scanner(store, engine, store.create(Plan((tmp_path / "ไทย.txt",))))
    scanner.read()
    (row,) = scanner.check(LlmClient(scripted_server.endpoint, None))
    result = with_drops(store.evidence(row.key).result, engine.models, CancelToken())
    store.close()
    assert (result.verdict.outcome, result.verdict.reason) == ("not_assessed", "language_not_calibrated")
    assert [word.span for word in result.drops.words] == segments.words(text)
    assert all(word.drop > 0 for word in result.drops.words)

    pane = open_window().results
    pane.show_result(result)
    for index in range(pane.tabs.count()):
        pane.tabs.setCurrentIndex(index)
    assert pane.verdict.meaning.text().startswith("Thai essays show their evidence")
    assert {"essay", "passages"} <= pane.scatter.series.keys()
    assert pane.rewrite.text.toPlainText()
    assert "no reading" in pane.ensemble.reading.text()

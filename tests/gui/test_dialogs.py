from PySide6.QtWidgets import QMessageBox

from detector_app.engine.check import Engine
from detector_app.gui.models_dialog import ModelsDialog
from detector_app.gui.settings_dialog import SettingsDialog
from detector_app.gui.theme import DARK, colours
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import KOBART
from detector_app.settings import load_settings
from tests.servers import MODEL, echoing, failure


def test_an_endpoint_is_listed_tested_and_saved_without_its_key(open_window, finish, scripted_server, home):
    window = open_window()
    window.essay.use_endpoint.click()
    dialog = window.findChild(SettingsDialog)
    form = dialog.endpoint_form
    form.provider.setCurrentText("OpenAI")
    form.key.setText("sk-for-another-address")
    form.provider.setCurrentText(window.say("settings.custom"))
    form.address.setText(scripted_server.endpoint.base_url)
    assert form.key.text() == ""
    form.key.setText("sk-very-secret")
    form.list_button.click()
    finish(form)
    assert form.model.currentText() == MODEL
    for handler, message in (
        (scripted_server.handler, "settings.passed"),
        (echoing, "settings.failed"),
        (lambda request: failure(401), "error.endpoint_key"),
    ):
        scripted_server.handler = handler
        form.test_button.click()
        finish(form)
        assert form.status.text() == window.say(message)

    dialog.theme.setCurrentText("Dark")
    dialog.save_button.click()
    assert window.findChild(QMessageBox).text() == window.say("settings.no_keyring")
    assert (load_settings()[0].endpoint_model, colours()) == (MODEL, DARK)
    assert window.essay.use_endpoint.isChecked()
    assert not any(b"very-secret" in path.read_bytes() for path in home.iterdir())


def test_the_first_run_offers_the_models_and_takes_one_from_a_folder(open_window, finish, tmp_path, kobart_source):
    folder = ModelFolder(tmp_path / "models")
    window = open_window(engine=Engine(folder))
    window.essay.load_sample("ko")
    window.essay.check_button.click()
    dialog = window.findChild(ModelsDialog)
    assert dialog.start_button.isVisible()
    assert not window.worker.busy

    dialog.use_folder(KOBART, tmp_path)
    finish(dialog)
    assert "config.json" in dialog.status.text()
    dialog.use_folder(KOBART, kobart_source[0])
    finish(dialog)
    assert folder.manifest(KOBART).revision is None

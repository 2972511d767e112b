"""Chooses and tests an endpoint."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QSizePolicy, QWidget

from detector_app.cancel import CancelToken
from detector_app.engine.service import Service
from detector_app.gui.widgets import button, label, row
from detector_app.gui.worker import Post, Worker
from detector_app.llm.client import LlmClient
from detector_app.llm.echo import echo_check
from detector_app.llm.endpoint import PRESETS, Endpoint
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words

_NONE, _CUSTOM = 0, len(PRESETS) + 1


class EndpointForm(QWidget):
    def __init__(self, say: Wording, settings: Settings, service: Service) -> None:
        super().__init__()
        self._say, self._service = say, service
        self.worker, self.key_reader = Worker(), Worker()
        self.worker.updated.connect(self._answered)
        self.provider, self.model = QComboBox(), QComboBox(editable=True)
        self.provider.addItems([say("settings.none"), *(preset.name for preset in PRESETS), say("settings.custom")])
        self.model.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.address, self.key = QLineEdit(), QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key_reader.updated.connect(self.key.setText)
        self.key.textChanged.connect(self.key_reader.cancel)
        self.status = label(say("settings.service_help"), "muted")
        self.status.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.worker.failed.connect(lambda error: self.status.setText(failure_words(say, error)))
        self.list_button = button(say("settings.list"), self._list_models)
        self.test_button = button(say("settings.test"), self._test)

        form = QFormLayout(self)
        form.addRow(say("settings.provider"), self.provider)
        form.addRow(say("settings.address"), self.address)
        form.addRow(say("settings.key"), self.key)
        form.addRow(say("settings.model"), self.model)
        form.addRow(row(button(say("settings.clear"), self._clear_replies), None, self.list_button, self.test_button))
        form.addRow(self.status)

        address = settings.endpoint_address
        known = [i for i, preset in enumerate(PRESETS, 1) if preset.base_url == address]
        self.provider.setCurrentIndex(known[0] if known else _CUSTOM if address else _NONE)
        self._provider_changed()
        self.address.setText(address)
        self.model.setCurrentText(settings.endpoint_model)
        self._load_key()
        self.provider.currentIndexChanged.connect(self._provider_changed)
        self.address.textChanged.connect(self.key.clear)  # A key never follows the teacher to another address.
        self.address.textChanged.connect(self.key_reader.cancel)
        self.address.editingFinished.connect(self._load_key)
        self.provider.currentIndexChanged.connect(self._load_key)

    def endpoint(self) -> Endpoint:
        return Endpoint(self.address.text().strip(), self.model.currentText().strip(), self.key.text().strip())

    def store_key(self) -> bool:
        """False if there is a key and no keyring to keep it."""
        endpoint = self.endpoint()
        if endpoint.api_key:
            return self._service.keys.set(endpoint.base_url, endpoint.api_key)
        if endpoint.base_url and self.key.isModified():
            self._service.keys.delete(endpoint.base_url)
        return True

    def _provider_changed(self) -> None:
        index = self.provider.currentIndex()
        preset = PRESETS[index - 1] if _NONE < index < _CUSTOM else None
        self.worker.cancel()
        self.address.setText(preset.base_url if preset else "")
        self.model.clear()
        self.model.setCurrentText(preset.default_model if preset else "")
        for field in (self.address, self.key, self.model, self.list_button, self.test_button):
            field.setEnabled(index != _NONE)

    def _load_key(self) -> None:
        """A keyring can take seconds to answer."""
        if (address := self.address.text().strip()) and not self.key.text():
            self.key_reader.start(lambda cancel, post: post(self._service.keys.get(address)))

    def _ask(self, question: Callable[[LlmClient, CancelToken], object]) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            endpoint = replace(typed, api_key=self._service.keys.get(typed.base_url)) if key_to_come else typed
            post(question(LlmClient(endpoint, None), cancel))  # A stored reply would pass a wrong key.

        typed, key_to_come = self.endpoint(), self.key_reader.busy
        self.status.setText(self._say("settings.testing"))
        self.worker.start(job)

    def _list_models(self) -> None:
        self._ask(lambda client, cancel: client.list_models(cancel))

    def _test(self) -> None:
        self._ask(lambda client, cancel: all(echo_check(client, language, cancel) for language in ("ko", "en")))

    def _answered(self, answer: bool | list[str]) -> None:
        if isinstance(answer, bool):
            self.status.setText(self._say("settings.passed" if answer else "settings.failed"))
            return
        chosen = self.model.currentText()
        self.model.clear()
        self.model.addItems(answer)
        if chosen:
            self.model.setCurrentText(chosen)
        self.status.setText(self._say("settings.listed", count=len(answer)))

    def _clear_replies(self) -> None:
        self._service.replies.clear()
        self.status.setText(self._say("settings.cleared"))

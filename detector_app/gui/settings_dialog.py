"""Settings."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QVBoxLayout, QWidget

from detector_app.engine.check import Engine
from detector_app.engine.service import Service
from detector_app.gui.calibration.dialog import CalibrationDialog
from detector_app.gui.calibration.profile_form import ProfileForm
from detector_app.gui.calibration.scorer_form import ScorerForm
from detector_app.gui.endpoint_form import EndpointForm
from detector_app.gui.models_dialog import ModelsDialog
from detector_app.gui.widgets import button, choice, label, open_dialog, row
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import Endpoint
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


class SettingsDialog(QDialog):
    def __init__(self, parent: QWidget, say: Wording, settings: Settings, service: Service, engine: Engine) -> None:
        super().__init__(parent)
        self.setWindowTitle(say("settings.title"))
        self.endpoint_form = EndpointForm(say, settings, service)
        self._say, self._service, self._engine, self._saved = say, service, engine, settings
        self.profile_form = ProfileForm(say, settings.profile, engine.setup, self._calibrate)
        self.scorer_form = ScorerForm(say, settings.scorers, engine.models)
        self.profile_form.shelf_changed.connect(self._reload_profile)
        self.finished.connect(self._stop_work)
        self.language = choice({"system": say("settings.system"), "ko": "한국어", "en": "English"}, settings.language)
        self.theme = choice({key: say(f"settings.{key}") for key in ("system", "light", "dark")}, settings.theme)
        general = QWidget()
        form = QFormLayout(general)
        form.addRow(say("settings.theme"), self.theme)
        form.addRow(say("settings.language"), self.language)
        form.addRow(label(say("settings.restart"), "muted"))
        columns = QHBoxLayout()
        columns.setSpacing(18)
        for parts in (
            {"settings.service": self.endpoint_form, "settings.general": general},
            {"profiles.heading": self.profile_form, "scorers.heading": self.scorer_form},
        ):
            column = QVBoxLayout()
            for heading, part in parts.items():
                column.addWidget(label(say(heading), "heading"))
                column.addWidget(part)
            column.addStretch()
            columns.addLayout(column, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(columns)
        self.save_button = button(say("settings.save"), self.accept, primary=True)
        self.save_button.setDefault(True)
        models = button(say("settings.models"), lambda: open_dialog(ModelsDialog(self, say, engine.models)))
        cancel = button(say("essay.cancel"), self.reject)
        layout.addLayout(row(models, None, cancel, self.save_button))
        self.setMinimumWidth(1000)

    def settings(self) -> Settings:
        endpoint = self.endpoint_form.endpoint()
        return Settings(
            language=self.language.currentData(),
            theme=self.theme.currentData(),
            endpoint_address=endpoint.base_url,
            endpoint_model=endpoint.model,
            profile=self.profile_form.chosen(),
            scorers=self.scorer_form.chosen(),
        )

    def _calibrate(self) -> None:
        """With the service and the scorers as they are shown here, saved or not."""
        settings, typed = self.settings(), self.endpoint_form.endpoint()

        def connect(endpoint: Endpoint) -> LlmClient:
            if typed.api_key and typed.address == endpoint.address:
                return LlmClient(replace(endpoint, api_key=typed.api_key), self._service.replies)
            return self._service.client(endpoint)

        dialog = CalibrationDialog(self, self._say, self._engine.setup_for(settings), Service.chosen(settings), connect)
        dialog.saved.connect(self.profile_form.show_saved)
        open_dialog(dialog)

    def _stop_work(self) -> None:
        for dialog in self.findChildren(CalibrationDialog):
            dialog.done(0)
        for form in (self.endpoint_form, self.profile_form, self.scorer_form):
            form.worker.cancel()
        self.endpoint_form.key_reader.cancel()

    def _reload_profile(self) -> None:
        self._engine.choose(self._saved)

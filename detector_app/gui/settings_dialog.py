"""Settings."""

from collections.abc import Callable

from PySide6.QtWidgets import QDialog, QFormLayout, QVBoxLayout, QWidget

from detector_app.engine.service import Service
from detector_app.gui.endpoint_form import EndpointForm
from detector_app.gui.widgets import button, choice, label, row
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


class SettingsDialog(QDialog):
    def __init__(
        self,
        parent: QWidget,
        say: Wording,
        settings: Settings,
        service: Service,
        open_models: Callable[[], object],
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(say("settings.title"))
        self.endpoint_form = EndpointForm(say, settings, service)
        self.finished.connect(self.endpoint_form.worker.cancel)
        self.language = choice({"system": say("settings.system"), "ko": "한국어", "en": "English"}, settings.language)
        self.theme = choice({key: say(f"settings.{key}") for key in ("system", "light", "dark")}, settings.theme)
        general = QWidget()
        form = QFormLayout(general)
        form.addRow(say("settings.theme"), self.theme)
        form.addRow(say("settings.language"), self.language)
        form.addRow(label(say("settings.restart"), "muted"))
        layout = QVBoxLayout(self)
        for heading, part in (("settings.service", self.endpoint_form), ("settings.general", general)):
            layout.addWidget(label(say(heading), "heading"))
            layout.addWidget(part)
        self.save_button = button(say("settings.save"), self.accept, primary=True)
        self.save_button.setDefault(True)
        cancel = button(say("essay.cancel"), self.reject)
        layout.addLayout(row(button(say("settings.models"), open_models), None, cancel, self.save_button))
        self.setMinimumWidth(560)

    def settings(self) -> Settings:
        endpoint = self.endpoint_form.endpoint()
        return Settings(
            language=self.language.currentData(),
            theme=self.theme.currentData(),
            endpoint_address=endpoint.base_url,
            endpoint_model=endpoint.model,
        )

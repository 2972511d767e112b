"""Installs the models, on the first run or from Settings."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QGridLayout, QProgressBar, QVBoxLayout, QWidget

from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.gui.widgets import button, card, label, open_dialog, row, show_progress
from detector_app.gui.worker import Worker
from detector_app.models.install import InstallProgress, install_from_folder, install_models
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import DEFAULT_MODELS, ModelSpec
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words, install_words


def ensure_models(parent: QWidget, say: Wording, models: ModelFolder) -> bool:
    """Whether the models are there. If not, offers to install them."""
    missing = models.missing()
    if missing:
        open_dialog(ModelsDialog(parent, say, models))
    return not missing


class ModelsDialog(QDialog):
    def __init__(self, parent: QWidget, say: Wording, models: ModelFolder) -> None:
        super().__init__(parent)
        self.setWindowTitle(say("setup.title"))
        self._say, self._models = say, models
        self.worker = Worker()
        self.worker.updated.connect(self._updated)
        self.worker.failed.connect(lambda error: self._stopped(failure_words(say, error)))
        self.worker.busy_changed.connect(self._refresh)
        self.finished.connect(self.worker.close)

        self._table = card()
        self._states = {spec: label(role="muted", wrap=False) for spec in DEFAULT_MODELS}
        grid = QGridLayout(self._table)
        grid.setColumnStretch(0, 1)
        for line, (spec, state) in enumerate(self._states.items()):
            for column, cell in enumerate(
                (label(spec.name), state, button(say("setup.folder"), partial(self._pick, spec)))
            ):
                grid.addWidget(cell, line, column)
        self.status, self._bar = label(), QProgressBar(textVisible=False)
        self.status.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.start_button = button(say("setup.start"), self._download, primary=True)
        self.cancel_button = button(say("essay.cancel"), self._pause)
        layout = QVBoxLayout(self)
        for part in (label(say("setup.intro")), self._table, self.status, self._bar):
            layout.addWidget(part)
        layout.addLayout(row(button(say("setup.close"), self.reject), None, self.cancel_button, self.start_button))
        self.setMinimumWidth(560)
        self._refresh()
        self.start_button.setFocus()

    def use_folder(self, spec: ModelSpec, source: Path) -> None:
        def job(cancel: CancelToken, post: Callable[[object], None]) -> None:
            install_from_folder(self._models, spec, source, cancel, post)
            post([])

        self.worker.start(job)

    def _pick(self, spec: ModelSpec) -> None:
        if name := QFileDialog.getExistingDirectory(self, spec.name):
            self.use_folder(spec, Path(name))

    def _download(self) -> None:
        self.worker.close()  # A cancelled installation must let go of the folder first.
        self.worker.start(lambda cancel, post: post(install_models(self._models, cancel, post)))
        show_progress(self._bar, 0, 0)

    def _pause(self) -> None:
        self.worker.cancel()
        self._stopped(self._say("setup.paused"))

    def _stopped(self, why: str) -> None:
        self.status.setText(why)
        self.start_button.setText(self._say("setup.resume"))

    def _updated(self, update: InstallProgress | list[AppError]) -> None:
        """A job's last update lists the optional models that it left out."""
        say = self._say
        if isinstance(update, InstallProgress):
            self.status.setText(install_words(say, update))
            show_progress(self._bar, update.done, update.total)
            if not update.total:
                self._refresh()
        else:
            ready = [] if self._models.missing() else [say("setup.done")]
            self.status.setText(" ".join([*ready, *(say("setup.skipped", model=error.detail) for error in update)]))

    def _refresh(self) -> None:
        absent = [spec for spec in self._states if not self._models.manifest(spec)]
        for spec, state in self._states.items():
            key = "installed" if spec not in absent else "absent" if spec.required else "optional"
            state.setText(self._say(f"setup.{key}"))
        busy = self.worker.busy
        self._table.setEnabled(not busy)
        self._bar.setVisible(busy)
        self.cancel_button.setVisible(busy)
        self.start_button.setVisible(bool(absent) and not busy)

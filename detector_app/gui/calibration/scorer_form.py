"""Chooses each language's scorer, and installs one that is not there."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QProgressBar, QWidget

from detector_app.cancel import CancelToken
from detector_app.gui.widgets import button, choice, label, row, show_progress
from detector_app.gui.worker import Job, Post, Worker
from detector_app.models.install import InstallProgress, can_convert, install_from_folder, install_models
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import MODELS, SCORER_CHOICES, ModelSpec
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words, install_words


class ScorerForm(QWidget):
    """Its status and its buttons are about the scorer that was last chosen."""

    def __init__(self, say: Wording, chosen: Mapping[str, str], models: ModelFolder) -> None:
        super().__init__()
        self._say, self._models = say, models
        self._absent: ModelSpec | None = None
        self.worker, self.status, self._bar = Worker(), label(role="muted"), QProgressBar(textVisible=False)
        self.status.setMinimumHeight(5 * self.fontMetrics().lineSpacing())
        self.download_button = button(say("scorers.download"), self._download)
        self.folder_button = button(say("setup.folder"), self._pick_folder)
        self.cancel_button = button(say("essay.cancel"), self.worker.cancel)
        self.boxes: dict[str, QComboBox] = {}
        form = QFormLayout(self)
        for language, specs in SCORER_CHOICES.items():
            names = {spec.key: f"{spec.name} · {say(f'scorers.{spec.kind.value}')}" for spec in specs}
            self.boxes[language] = box = choice({"": say("scorers.automatic"), **names}, chosen.get(language))
            box.currentIndexChanged.connect(partial(self._show, box))
            form.addRow(say(f"language.{language}"), box)
        form.addRow(self.status)
        form.addRow(row(self._bar, None, self.cancel_button, self.folder_button, self.download_button))
        self.worker.updated.connect(self._updated)
        self.worker.failed.connect(lambda error: self.status.setText(failure_words(say, error)))
        self.worker.busy_changed.connect(self._refresh)
        self._show(max(self.boxes.values(), key=lambda box: self._missing(box) is not None))

    def chosen(self) -> dict[str, str]:
        return {language: box.currentData() for language, box in self.boxes.items() if box.currentData()}

    def use_folder(self, source: Path) -> None:
        if spec := self._absent:
            self._start(lambda cancel, post: install_from_folder(self._models, spec, source, cancel, post))

    def _missing(self, box: QComboBox) -> ModelSpec | None:
        spec = MODELS.get(box.currentData())
        return spec if spec and not self._models.manifest(spec) else None

    def _show(self, box: QComboBox, *_: object) -> None:
        self._box = box
        self._refresh()

    def _refresh(self) -> None:
        say, busy = self._say, self.worker.busy
        self._absent = spec = self._missing(self._box)
        offered = bool(spec) and not busy and can_convert()
        if spec is None:
            self.status.setText(say("scorers.help"))
        elif not busy:
            how = "pack" if not can_convert() else "download_or_folder" if spec.downloadable else "folder_only"
            self.status.setText(f"{say('scorers.absent', model=spec.name)} {say(f'scorers.{how}')}")
        for box in self.boxes.values():
            box.setEnabled(not busy)
        self._bar.setVisible(busy)
        self.cancel_button.setVisible(busy)
        self.folder_button.setVisible(offered)
        self.download_button.setVisible(offered and bool(spec and spec.downloadable))

    def _pick_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self):
            self.use_folder(Path(name))

    def _download(self) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            for error in install_models(self._models, cancel, post, specs):
                raise error

        specs = [self._absent] if self._absent else []
        self._start(job)

    def _start(self, job: Job) -> None:
        self.worker.close()  # A cancelled installation must let go of the folder first.
        self.worker.start(job)
        show_progress(self._bar, 0, 0)

    def _updated(self, step: InstallProgress) -> None:
        self.status.setText(install_words(self._say, step))
        show_progress(self._bar, step.done, step.total)

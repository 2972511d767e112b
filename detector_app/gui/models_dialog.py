"""Installs the models, on the first run or from Settings, and makes and imports packs."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFileDialog, QGridLayout, QLabel, QProgressBar, QPushButton, QVBoxLayout, QWidget

from detector_app.cancel import CancelToken
from detector_app.gui.widgets import button, card, label, open_dialog, row, show_progress
from detector_app.gui.worker import Job, Post, Worker
from detector_app.models.install import InstallProgress, can_convert, install_from_folder, install_models
from detector_app.models.installed import ModelFolder
from detector_app.models.packs import SUFFIX, import_pack, write_pack
from detector_app.models.registry import DEFAULT_MODELS, MODELS, ModelSpec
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
        self._say, self._models, self._converts = say, models, can_convert()
        self.worker, self.status, self._bar = Worker(), label(), QProgressBar(textVisible=False)
        self.worker.updated.connect(self._updated)
        self.worker.failed.connect(lambda error: self.status.setText(failure_words(say, error)))
        self.worker.busy_changed.connect(self._refresh)
        self.finished.connect(self.worker.cancel)

        self._table, self._downloading = card(), False
        self.states: dict[ModelSpec, QLabel] = {}
        self.pack_buttons: dict[ModelSpec, QPushButton] = {}
        self._grid = QGridLayout(self._table)
        self._grid.setColumnStretch(0, 1)
        self._grid.setHorizontalSpacing(12)
        self.intro = label(say("setup.intro" if self._converts else "packs.intro"))
        self.status.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        if missing := models.missing():
            self.status.setText(self._what_is_needed(missing[0]))
        self.start_button = button(say("setup.start"), self._download, primary=True)
        self.import_button = button(say("packs.import"), self._pick_pack, primary=not self._converts)
        self.cancel_button = button(say("essay.cancel"), self._pause)
        layout = QVBoxLayout(self)
        for part in (self.intro, self._table, label(say("packs.trust"), "muted"), self.status, self._bar):
            layout.addWidget(part)
        close = button(say("setup.close"), self.reject)
        layout.addLayout(row(close, None, self.cancel_button, self.import_button, self.start_button))
        self.setMinimumWidth(620)
        self._refresh()
        (self.start_button if self._converts else self.import_button).setFocus()

    def use_folder(self, spec: ModelSpec, source: Path) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            install_from_folder(self._models, spec, source, cancel, post)
            post(self._say("packs.imported", model=spec.name))

        self._start(job)

    def use_pack(self, file: Path) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            post(self._say("packs.imported", model=import_pack(self._models, file, cancel, post).name))

        self._start(job)

    def make_pack(self, spec: ModelSpec, file: Path) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            write_pack(self._models, spec, file, cancel, post)
            post(self._say("packs.written", file=file))

        self._start(job)

    def _what_is_needed(self, spec: ModelSpec) -> str:
        if not self._converts:
            return self._say("error.cannot_convert", detail=spec.name)
        return self._say("setup.again" if (self._models.root / spec.key).exists() else "setup.first", model=spec.name)

    def _pick_folder(self, spec: ModelSpec) -> None:
        if name := QFileDialog.getExistingDirectory(self, spec.name):
            self.use_folder(spec, Path(name))

    def _pick_pack(self) -> None:
        if name := QFileDialog.getOpenFileName(self, filter=self._say("packs.filter", suffix=SUFFIX))[0]:
            self.use_pack(Path(name))

    def _pick_target(self, spec: ModelSpec) -> None:
        proposed, kinds = Path.home() / f"{spec.key}{SUFFIX}", self._say("packs.filter", suffix=SUFFIX)
        if name := QFileDialog.getSaveFileName(self, spec.name, str(proposed), kinds)[0]:
            self.make_pack(spec, Path(name))

    def _download(self) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            skipped = install_models(self._models, cancel, post)
            post(" ".join([self._say("setup.done"), *(self._say("setup.skipped", model=e.detail) for e in skipped)]))

        self._start(job)
        self._downloading = True
        self.start_button.setText(self._say("setup.resume"))

    def _start(self, job: Job) -> None:
        """A job posts its progress, and at last what to tell the teacher."""
        self.worker.close()  # A cancelled installation must let go of the folder first.
        self._downloading = False
        self.status.clear()
        self.worker.start(job)
        show_progress(self._bar, 0, 0)

    def _pause(self) -> None:
        self.worker.cancel()
        self.status.setText(self._say("setup.paused" if self._downloading else "stage.cancelled"))

    def _updated(self, update: InstallProgress | str) -> None:
        if isinstance(update, str):
            self.status.setText(update)
            self.start_button.setText(self._say("setup.start"))
            return
        self.status.setText(install_words(self._say, update))
        show_progress(self._bar, update.done, update.total)
        if not update.total:
            self._refresh()

    def _add_row(self, spec: ModelSpec) -> None:
        self.states[spec] = label(role="muted", wrap=False)
        cells: list[QWidget] = [label(spec.name), self.states[spec]]
        if self._converts:
            self.pack_buttons[spec] = button(self._say("packs.make"), partial(self._pick_target, spec))
            cells += [button(self._say("setup.folder"), partial(self._pick_folder, spec)), self.pack_buttons[spec]]
        for column, cell in enumerate(cells):
            self._grid.addWidget(cell, len(self.states) - 1, column)

    def _refresh(self) -> None:
        """It lists the default models, and any other once it is installed."""
        found = {spec: self._models.find(spec) for spec in MODELS.values()}
        for spec, export in found.items():
            if spec not in self.states and (export or spec in DEFAULT_MODELS):
                self._add_row(spec)
        for spec in self.states:
            export = found[spec]
            absent = "setup.absent" if spec.required else "setup.optional"
            key = absent if export is None else "packs.bundled" if export.bundled else "setup.installed"
            self.states[spec].setText(self._say(key))
        for spec, one in self.pack_buttons.items():
            one.setEnabled(found[spec] is not None)
        busy = self.worker.busy
        self._table.setEnabled(not busy)
        self._bar.setVisible(busy)
        self.cancel_button.setVisible(busy)
        self.import_button.setVisible(not busy)
        self.start_button.setVisible(self._converts and not busy and not all(found[spec] for spec in DEFAULT_MODELS))

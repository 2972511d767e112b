"""Chooses, imports, exports and deletes profiles."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFileDialog, QFormLayout, QWidget

from detector_app.cancel import CancelToken
from detector_app.engine.setup import Setup
from detector_app.engine.shelf import SUFFIX, delete_named, load_named, profile_names, read_profile, write_profile
from detector_app.errors import AppError
from detector_app.gui.calibration.saving import save_asking
from detector_app.gui.widgets import button, confirm, label, row, tell
from detector_app.gui.worker import Post, Worker
from detector_app.verdict.named import NamedProfile
from detector_app.wording.calibration import part_words
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words


class ProfileForm(QWidget):
    """`shelf_changed` tells that a profile's file was written or deleted, which Cancel does not undo."""

    shelf_changed = Signal()

    def __init__(self, say: Wording, chosen: str, setup: Setup, calibrate: Callable[[], object]) -> None:
        super().__init__()
        self._say, self._setup = say, setup
        self.worker, self.profile, self.about = Worker(), QComboBox(), label(role="muted")
        self.profile.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.about.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.calibrate_button = button(say("profiles.calibrate"), calibrate)
        self.export_button = button(say("profiles.export"), self._pick_target)
        self.delete_button = button(say("profiles.delete"), self._ask_to_delete)
        form = QFormLayout(self)
        form.addRow(say("profiles.profile"), self.profile)
        form.addRow(self.about)
        form.addRow(self.calibrate_button)
        form.addRow(row(button(say("profiles.import"), self._pick_file), self.export_button, self.delete_button))
        self.worker.updated.connect(self._accepted)
        self.worker.failed.connect(lambda error: self.about.setText(failure_words(say, error)))
        self.profile.currentIndexChanged.connect(self._describe)
        self._list(chosen)

    def chosen(self) -> str:
        return str(self.profile.currentData() or "")

    def show_saved(self, name: str) -> None:
        self._list(name)
        self.shelf_changed.emit()

    def import_file(self, path: Path) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            named = read_profile(path)
            self._setup.accept(named)
            post(named)

        self.worker.start(job)

    def export_file(self, path: Path) -> None:
        try:
            write_profile(load_named(self.chosen()), path)
            self.about.setText(self._say("command.written", path=path))
        except AppError as error:
            tell(self, self._say.error(error))

    def _list(self, chosen: str) -> None:
        """A chosen profile that has gone stays in the list, so that saving does not drop it unseen."""
        self.profile.clear()
        self.profile.addItem(self._say("profiles.standard"), "")
        for name in dict.fromkeys(filter(None, (*profile_names(), chosen))):
            self.profile.addItem(name, name)
        self.profile.setCurrentIndex(self.profile.findData(chosen))

    def _describe(self) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            named = load_named(name)
            self._setup.accept(named)
            post("\n".join(part_words(self._say, part) for part in named.parts))

        name = self.chosen()
        self.worker.cancel()
        self.about.setText("" if name else self._say("profiles.about_standard"))
        self.export_button.setEnabled(bool(name))
        self.delete_button.setEnabled(bool(name))
        if name:
            self.worker.start(job)

    def _accepted(self, update: str | NamedProfile) -> None:
        if isinstance(update, str):
            self.about.setText(update)
        else:
            save_asking(self, self._say, update, self.show_saved)

    def _pick_file(self) -> None:
        if name := QFileDialog.getOpenFileName(self, filter=self._say("profiles.filter", suffix=SUFFIX))[0]:
            self.import_file(Path(name))

    def _pick_target(self) -> None:
        proposed, kinds = Path.home() / f"{self.chosen()}{SUFFIX}", self._say("profiles.filter", suffix=SUFFIX)
        if name := QFileDialog.getSaveFileName(self, dir=str(proposed), filter=kinds)[0]:
            self.export_file(Path(name))

    def _ask_to_delete(self) -> None:
        say, name = self._say, self.chosen()
        question = say("profiles.really_delete", name=name)
        confirm(self, question, say("profiles.delete"), say("essay.cancel"), partial(self._delete, name))

    def _delete(self, name: str) -> None:
        try:
            delete_named(name)
            self.show_saved("")
        except AppError as error:
            tell(self, self._say.error(error))

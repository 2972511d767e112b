"""Puts a profile on the shelf, never over another without asking."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from detector_app.engine.shelf import save_named, stored_name
from detector_app.errors import AppError
from detector_app.gui.widgets import confirm, tell
from detector_app.verdict.named import NamedProfile
from detector_app.wording.catalogue import Wording


def save_asking(parent: QWidget, say: Wording, named: NamedProfile, saved: Callable[[str], None]) -> None:
    def save(replace: bool) -> None:
        try:
            saved(save_named(named, replace))
        except AppError as error:
            tell(parent, say.error(error))

    if taken := stored_name(named.name):
        question = say("profiles.really_replace", name=taken)
        confirm(parent, question, say("profiles.replace"), say("essay.cancel"), lambda: save(True))
    else:
        save(False)

"""Errors that nothing caught, on any thread."""

import sys
import threading

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from detector_app.gui.widgets import tell
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words


class Unexpected(QObject):
    """Logs each one where it happens, and shows it on the window's thread."""

    _happened = Signal(str)

    def __init__(self, window: QWidget, say: Wording) -> None:
        super().__init__(window)
        self._window, self._say = window, say
        # Queued also from the window's thread, where the error may have come in the middle of painting.
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        sys.excepthook = lambda kind, error, traceback: self._report(error)
        threading.excepthook = lambda raised: self._report(raised.exc_value)

    def _report(self, error: BaseException | None) -> None:
        if error and not isinstance(error, SystemExit):
            self._happened.emit(failure_words(self._say, error))

    def _show(self, message: str) -> None:
        """An error that repeats opens one dialog."""
        if not any(box.isVisible() and box.text() == message for box in self._window.findChildren(QMessageBox)):
            tell(QApplication.activeModalWidget() or self._window, message)

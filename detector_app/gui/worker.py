"""The bridge between the window and slow work."""

import threading
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QEventLoop, QObject, Signal

from detector_app.cancel import Cancelled, CancelToken

Post = Callable[[object], None]
Job = Callable[[CancelToken, Post], None]
"""Runs off the window's thread, and hands what it has to the function that it is given."""

_Value = TypeVar("_Value")

_CLOSING_SECONDS = 10
_THREAD_NAME = "job"


def wait_for_jobs() -> None:
    """Before the app ends. A dialog that closes only cancels its job, so as not to hold up the window."""
    for thread in threading.enumerate():
        if thread.name == _THREAD_NAME:
            thread.join(_CLOSING_SECONDS)


class Worker(QObject):
    """Runs one job at a time. Nothing more is heard from a job once it is cancelled."""

    updated = Signal(object)
    failed = Signal(object)
    busy_changed = Signal(bool)
    _posted = Signal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self._current: CancelToken | None = None
        self._threads: list[threading.Thread] = []
        self._posted.connect(self._deliver)

    @property
    def busy(self) -> bool:
        return self._current is not None

    def start(self, job: Job) -> None:
        self.cancel()
        self._current = CancelToken()
        thread = threading.Thread(target=self._run, args=(job, self._current), name=_THREAD_NAME, daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        self.busy_changed.emit(True)
        thread.start()

    def value_of(self, work: Callable[[], _Value]) -> _Value | None:
        """Waits as a dialog does, with the window alive. None if the work fails or is cancelled."""
        values: list[_Value] = []
        self.start(lambda cancel, post: values.append(work()))
        loop = QEventLoop()
        self.busy_changed.connect(loop.quit)
        loop.exec()
        return values[0] if values else None

    def cancel(self) -> None:
        if self._current:
            self._current.cancel()
            self._current = None
            self.busy_changed.emit(False)

    def close(self) -> None:
        """Cancels, and waits for the job to let go of its files and models."""
        self.cancel()
        for thread in self._threads:
            thread.join(_CLOSING_SECONDS)

    def _run(self, job: Job, token: CancelToken) -> None:
        def post(message: object) -> None:
            if not token.cancelled:
                self._posted.emit(token, message)

        try:
            job(token, post)
            post(None)
        except Cancelled:
            pass
        except Exception as error:
            post(error)

    def _deliver(self, token: CancelToken, message: object) -> None:
        """None means that the job has ended."""
        if token is not self._current:
            return
        if message is None or isinstance(message, Exception):
            self.cancel()
        if message is not None:
            (self.failed if isinstance(message, Exception) else self.updated).emit(message)

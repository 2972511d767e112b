"""Work that may never end, such as waiting for a server, and that neither Cancel nor the app's exit waits for."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from detector_app.cancel import CancelToken

_POLL_SECONDS = 0.05
_Result = TypeVar("_Result")


def in_background(work: Callable[[], _Result]) -> Future[_Result]:
    """Not by an executor, whose threads the interpreter joins at exit."""
    future: Future[_Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def result_of(future: Future[_Result], cancel: CancelToken, meanwhile: Callable[[], None] = lambda: None) -> _Result:
    """Raises `Cancelled` at once, and leaves the work to end by itself."""
    while wait([future], _POLL_SECONDS).not_done:
        cancel.check()
        meanwhile()
    cancel.check()
    return future.result()

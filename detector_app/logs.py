"""The log. It holds no essay text and no key."""

import logging
import traceback
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from detector_app.paths import home_dir

_log = logging.getLogger("detector_app")


def start_log() -> None:
    """Only the app's own loggers are kept: libraries' may quote requests."""
    logging.raiseExceptions = False  # On a full disk it would print the error being logged, with its message.
    with suppress(OSError):  # A check still works where nothing can be written.
        home_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
        handler = RotatingFileHandler(home_dir() / "essaylens.log", maxBytes=500_000, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        _log.addHandler(handler)


def log_unexpected(error: BaseException) -> None:
    """The kind and the place, without the message, which could quote an essay."""
    _log.error("%s\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))

"""Text and Markdown files."""

from pathlib import Path

import charset_normalizer

from detector_app.errors import AppError

MAX_TEXT_BYTES = 5_000_000


def decode(data: bytes) -> str:
    """The text, with every line ending as a line feed."""
    best = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp949", "cp1252"]).best()
    if best is None:
        raise AppError("damaged")
    return str(best).replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if path.stat().st_size > limit:
            raise AppError("too_large")
        return path.read_bytes()
    except FileNotFoundError as error:
        raise AppError("not_found") from error
    except OSError as error:
        raise AppError("unreadable") from error

"""Bytes become text."""

import re

import charset_normalizer

from detector_app.errors import AppError

KOREAN_BYTES = re.compile(rb"(?:[\xb0-\xc8][\xa1-\xfe]){2}")
"""Two syllables in CP949. Western accents hardly ever come four in a row."""
_BINARY = re.compile(r"[\x00-\x08\x0e-\x19]")


def decode(data: bytes) -> str:
    """The text, with every line ending as a line feed."""
    try:
        text = data.decode("utf-8-sig")  # Left to guess, the library takes some UTF-8 for CP949.
    except UnicodeDecodeError:
        western = [] if KOREAN_BYTES.search(data) else ["cp1252"]  # Or an English essay's Korean name turns Western.
        best = charset_normalizer.from_bytes(data, cp_isolation=["utf_16", "cp949", *western]).best()
        if best is None:
            raise AppError("damaged") from None
        text = str(best)
    sample = text[:100_000]
    if len(_BINARY.findall(sample)) > len(sample) / 20:
        raise AppError("damaged")
    return with_line_feeds(text)


def with_line_feeds(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")

"""Ways to save or disguise an essay that leave its wording as it is."""

import textwrap
import unicodedata
from collections.abc import Callable

import regex


def _wrapped(text: str) -> str:
    lines = (textwrap.fill(line, 60, break_long_words=False, break_on_hyphens=False) for line in text.splitlines())
    return "\r\n".join(lines)


def _curly(text: str) -> str:
    return regex.sub(r'(?<!\S)"', "“", text).replace('"', "”").replace("'", "’")


def _markdown(text: str) -> str:
    return regex.sub(r"(?m)^(\p{L}+)", r"- **\1**", text)


REFORMATS: dict[str, Callable[[str], str]] = {
    "wrapping lines": _wrapped,
    "joining all lines": lambda text: " ".join(text.split()),
    "NFD": lambda text: unicodedata.normalize("NFD", text),
    "curly quotes": _curly,
    "zero-width": lambda text: regex.sub(r"(\p{L}{2})(?=\p{L})", "\\1\u200b", text),
    "look-alikes": lambda text: text.translate(str.maketrans("aeoc", "аеос")),
    "Markdown": _markdown,
}

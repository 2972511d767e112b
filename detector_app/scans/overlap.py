"""How much wording two texts share, whatever their spacing, case and punctuation."""

from collections.abc import Set

import regex

_GRAM_BYTES = 15
"""About three English words, or five Korean syllables."""


def letters(text: str) -> str:
    return regex.sub(r"\W+", "", text).lower()


def grams(text: str, size: int = _GRAM_BYTES) -> set[bytes]:
    data = letters(text).encode()
    return {data[start : start + size] for start in range(len(data) - size + 1)}


def share_within(part: Set[bytes], whole: Set[bytes]) -> float:
    return len(part & whole) / len(part) if part else 0.0

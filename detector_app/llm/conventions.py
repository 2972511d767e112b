"""The form in which a language's ways of writing names and numbers are given.

Every repeat in their patterns is bounded, which keeps the search linear in the length of the text.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

Place = tuple[str, str]
"""Where a form of a name counts: these match at its start and at its end."""

CAPITALISED = r"(?=\p{Latin})\p{Lu}[\p{Latin}'’-]{0,24}(?!\p{Latin})"
FILLER = r"[\s.…_]{0,60}"
"""The dotted line of a form."""
COLON = rf"(?: ?[:=|\t]|\.\.|…)[:|]?{FILLER}"
BEFORE_A_VALUE = rf"[\s.:=#|)]{{0,4}}{FILLER}"
CODE = r"[A-Za-z]{0,4}\d(?:(?:/[A-Z]{1,4}/|[A-Za-z]{0,4}|[./-])\d| \d(?=\d\d)){0,24}"
"""A number after its label: `20201234`, `B20DCCN001`, `21/473829/TK/52210`."""
NUMBER_START = r"(?<![\d+])(?<!\d[.,])(?!\d\d[.-]\d\d[.-]\d{4}(?!\d))"
"""Not within a figure, and not at a date."""


@dataclass(frozen=True)
class Conventions:
    """Patterns. Those for names have a group `name`; those for numbers match the number alone."""

    prose: str
    """Frequent in this language's prose, and absent from Korean and English."""
    labelled: tuple[str, ...]
    """Names that hold wherever they stand, and in an essay of any language."""
    name_lines: tuple[str, ...]
    """Names that hold for a whole line near the top or the bottom, or for a field of one."""
    ordinary: str
    """Matches within a title or a heading that has been taken for a name."""
    numbers: tuple[str, ...]
    phones: tuple[str, ...]
    mentions: Callable[[str], Iterable[tuple[str, Place]]] | None = None
    """The forms of a name in this language's script, if they are not the English ones."""


def any_of(words: str) -> str:
    """A pattern from words set apart by white space, in which `_` is a space."""
    return f"(?:{'|'.join(sorted(words.split(), key=len, reverse=True)).replace('_', ' ')})"

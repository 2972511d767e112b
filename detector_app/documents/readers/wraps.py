"""Joins the lines of a PDF's paragraphs. Korean may wrap between any two syllables, with no sign of it."""

import re
from functools import cache
from itertools import pairwise
from typing import Any

_HANGUL = re.compile("[가-힣]")
_WORD = re.compile(r"[^\W\d_]+")
_CONTEXT = 20
_FEWEST_MARKED = 0.15
"""The share of wraps with a trailing space below which the file cannot have kept them all."""
_FEWEST_MID_WORD = 0.2
"""Where lines wrap anywhere, about two in five do so inside a word. Far fewer means that they wrap between words."""


def joined(paragraphs: list[list[str]]) -> list[str]:
    wraps = [pair for lines in paragraphs for pair in pairwise(lines)]
    korean = [(line, following) for line, following in wraps if _may_split_korean(line, following)]
    spaced = dict(zip(korean, _korean_spaces(korean), strict=True))
    words = {word for lines in paragraphs for line in lines for word in _WORD.findall(line.lower())}

    def ending(line: str, following: str) -> str:
        if (line, following) in spaced:
            return line.rstrip() + " " * spaced[line, following]
        if re.search(r"\w-$", line[-2:]):  # The hyphen is the writer's, unless the word is found without one.
            whole = "".join([*_WORD.findall(line)[-1:], *_WORD.findall(following)[:1]])
            return line[:-1] if whole.lower() in words else line
        unspaced = line.endswith(("—", "–", "/", "\xad")) or following[0] in ".,!?)”’"
        return line if unspaced else line + " "

    texts = ("".join([*(ending(*pair) for pair in pairwise(lines)), lines[-1]]) for lines in paragraphs)
    # PDFium gives a character beyond U+FFFF in two halves.
    return [text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in texts]


def _may_split_korean(line: str, following: str) -> bool:
    return bool(_HANGUL.match(following)) and line.rstrip()[-1] not in ".,!?;:"


def _korean_spaces(wraps: list[tuple[str, str]]) -> list[bool]:
    marked = [line[-1].isspace() for line, _ in wraps]
    guessed = [
        is_marked or _kiwi().glue([line[-_CONTEXT:], following[:_CONTEXT]], return_space_insertions=True)[1][0]
        for (line, following), is_marked in zip(wraps, marked, strict=True)
    ]
    # Some files keep only some trailing spaces; then most of the other wraps look like spaces too.
    if sum(marked) >= _FEWEST_MARKED * len(wraps) and 2 * guessed.count(False) >= marked.count(False):
        return marked
    between_words = len(wraps) >= 10 and guessed.count(False) < _FEWEST_MID_WORD * len(wraps)
    return [between_words or space for space in guessed]


@cache
def _kiwi() -> Any:
    from kiwipiepy import Kiwi

    return Kiwi(num_workers=1, load_default_dict=False, load_typo_dict=False, load_multi_dict=False)

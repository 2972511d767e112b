"""Finds the paragraphs among a PDF's lines. Distances are in points, and compared with the size of the type."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

_BULLET = re.compile(r"[•◦▪●○■□❏❍※①-⑳\ue000-\uf8ff]|(?:[-*]|\d{1,2}[.)])\s")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]?\s*$""")
_NEIGHBOURS = 6
_NARROWEST_COLUMN = 12


@dataclass(frozen=True)
class Line:
    """`text` keeps its trailing space. `small_numbers` are the spans of it that may be footnote marks."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    first_word_width: float
    in_margin: bool
    small_numbers: tuple[tuple[int, int], ...]


@dataclass(frozen=True)
class Paragraph:
    lines: list[str]
    quoted: bool


def commonest(lines: Iterable[Line], measure: Callable[[Line], float]) -> float:
    """The value that most of the text has."""
    amounts: Counter[float] = Counter()
    for line in lines:
        amounts[measure(line)] += len(line.text)
    return max(amounts, key=amounts.__getitem__, default=0)


def paragraphs(lines: list[Line]) -> Iterator[Paragraph]:
    pairs = list(pairwise(lines))
    full = [_is_full(lines, index) for index in range(len(pairs))]
    steps = [_step(*pair) for pair, is_full in zip(pairs, full, strict=True) if is_full and _step(*pair) > 0]
    usual_step = median_low(steps or [0])
    groups = [lines[:1]] if lines else []
    for (line, following), is_full in zip(pairs, full, strict=True):
        if is_full and _continues(line, following, usual_step, is_first=len(groups[-1]) == 1):
            groups[-1].append(following)
        else:
            groups.append([following])
    body_left = commonest(lines, lambda line: round(line.left))
    for group in groups:
        set_in = len(group) > 1 and all(1.5 < (line.left - body_left) / (line.size or 1) < 8 for line in group)
        yield Paragraph([line.text for line in group], set_in and not _BULLET.match(group[0].text))


def _step(line: Line, following: Line) -> float:
    """Negative where a new page or column begins."""
    return (line.baseline - following.baseline) / (line.size or 1)


def _is_full(lines: list[Line], index: int) -> bool:
    """Whether the next line's first word would not have fitted, in a column as wide as its neighbours show."""
    line, following = lines[index], lines[index + 1]
    left = following.left if _step(line, following) > 0 else line.left
    near = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 2]
    margin = max([line.right, *(other.right for other in near if abs(other.left - left) < 0.5 * line.size)])
    is_column = margin - line.left >= _NARROWEST_COLUMN * line.size
    return is_column and line.right + following.first_word_width + line.size > margin


def _continues(line: Line, following: Line, usual_step: float, is_first: bool) -> bool:
    step, shift = _step(line, following), (following.left - line.left) / (line.size or 1)
    if abs(line.size - following.size) > 0.1 * line.size or _BULLET.match(following.text):
        return False
    ends_sentence = bool(_SENTENCE_END.search(line.text))
    if step <= 0:
        return not ends_sentence or abs(shift) < 0.5
    if step > usual_step * (1.15 if ends_sentence else 1.7):
        return False
    # A first line may be indented or may hang; after it, the left edge stays.
    return abs(shift) < 0.5 or (is_first and -5 < shift < (0 if ends_sentence else 5))

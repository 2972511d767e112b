"""Evidence as runs of text. The window and the PDF each give the runs their own look."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from enum import Enum, auto
from typing import TypeVar

from detector_app.engine.result import Result
from detector_app.llm.generate import Rewrite
from detector_app.text import segments
from detector_app.text.spans import Span
from detector_app.wording.catalogue import Wording

Look = TypeVar("Look")


class Mark(Enum):
    PLAIN = auto()
    MUTED = auto()
    FLAGGED = auto()
    REMOVED = auto()
    ADDED = auto()


def runs_of(text: str, marks: Iterable[tuple[Span, Look]], plain: Look) -> Iterator[tuple[str, Look]]:
    """All of `text`, with each span in its look."""
    return runs_in_order(text, sorted(marks, key=lambda mark: mark[0].start), plain)


def runs_in_order(text: str, marks: Iterable[tuple[Span, Look]], plain: Look) -> Iterator[tuple[str, Look]]:
    """Takes each mark only when it is reached."""
    done = 0
    for span, look in marks:
        yield text[done : span.start], plain
        yield text[max(done, span.start) : span.end], look
        done = max(done, span.end)
    yield text[done:], plain


def rewrites_of(result: Result) -> tuple[Rewrite | None, ...]:
    """One for each passage, or none at all if no passage was rewritten."""
    made = result.endpoint.generations if result.endpoint else None
    return tuple(made.rewrites) if made and any(made.rewrites) else ()


def word_diff(say: Wording, rewrite: Rewrite | None) -> Iterator[tuple[str, Mark]]:
    if rewrite is None:
        yield say("rewrite.missing"), Mark.MUTED
        return
    old, new = _spaced_words(rewrite.source), _spaced_words(rewrite.first)
    bare = [word.strip() for word in old], [word.strip() for word in new]
    for change, i, j, k, m in SequenceMatcher(None, *bare, autojunk=False).get_opcodes():
        changed = [(old[i:j], Mark.REMOVED), (new[k:m], Mark.ADDED)]
        for words, mark in [(old[i:j], Mark.PLAIN)] if change == "equal" else changed:
            if words:
                run = "".join(words)
                yield run.rstrip(), mark
                if run.endswith(" "):
                    yield " ", Mark.PLAIN


def _spaced_words(text: str) -> list[str]:
    """Each with the space after it, which most Thai words do not have."""
    text = " ".join(text.split()) + " "
    return [text[word.start : word.end + (text[word.end] == " ")] for word in segments.words(text)]

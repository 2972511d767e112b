"""Finds what in a handed-in text is not the student's own prose."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import regex

from detector_app.text import segments
from detector_app.text.normalise import Normalised, normalise
from detector_app.text.spans import Span

_LINE = regex.compile(r"[^\r\n\v\f\x85\u2028\u2029]+")
_CLOSED = regex.compile(r"""(?:[.!。]|[다요죠까][~^ㅋㅎㅠㅜ]*)["')\]」』]*$""")
_REFERENCES = regex.compile(
    r"(?i)\W*(?:[\dIVXⅠ-Ⅹ]+\W+)?(?:references?|works cited|bibliography|sources|참고 ?(?:문헌|자료)|출처)\W*"
)
_CITATION = regex.compile(r"\b(?:1[5-9]|20)\d\d|https?:|www\.|[『「《]|n\.d\.")
_QUOTED = regex.compile(r"""["「『][^"」』]+["」』](?: ?\([^()]{1,80}\)| - .{1,80})?\.?""")
_NOT_A_LETTER = regex.compile(r"\W+")
_LONGEST_HEADING = 80
_SHORTEST_BLOCK_QUOTATION = 170  # About forty words, where style guides set a quotation off.
_SHORTEST_SET_SENTENCE = 20


@dataclass(frozen=True)
class _Line:
    """`text` is normalised, and `margin` is the markup or indentation that came before it."""

    span: Span
    text: str
    margin: str
    size: int


def apparatus(original: str, whole: Normalised) -> list[Span]:
    """Titles, name lines, headings, block quotations and the reference list."""
    lines = list(_lines(original, whole))
    total = sum(line.size for line in lines)
    left_out: list[_Line] = []
    # Where most of the text looks like one of these, that is only how it was typed.
    for found in (list(_headings(lines)), list(filter(_is_quotation, lines)), list(_reference_list(lines))):
        left_out += found if 2 * sum(line.size for line in found) < total else []
    return [line.span for line in left_out]


def _lines(original: str, whole: Normalised) -> Iterator[_Line]:
    spans = [Span(*match.span()) for match in _LINE.finditer(original)]
    edges = np.searchsorted(whole.starts, [(span.start, span.end) for span in spans]).tolist()
    for span, (first, last) in zip(spans, edges, strict=True):
        if text := whole.text[first:last].strip():
            yield _Line(span, text, span.of(original)[:4].lstrip(), segments.size(text))


def _headings(lines: Sequence[_Line]) -> Iterator[_Line]:
    """Short lines that no sentence runs into or out of. In wrapped text, short means well short of the margin."""
    longest = min(_LONGEST_HEADING, 0.55 * max((line.size for line in lines), default=0))
    between_sentences = at_top = True
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        closed = bool(_CLOSED.search(line.text))
        spoken = line.text.endswith(("?", '"', ",")) and not at_top
        runs_on = spoken or bool(following and following.text[0].islower())
        heading = between_sentences and line.size <= longest and not closed and not runs_on
        if heading or (line.margin.startswith("#") and line.size <= _LONGEST_HEADING):
            yield line
        between_sentences = heading or closed or line.text.endswith("?")
        at_top &= heading


def _is_quotation(line: _Line) -> bool:
    return line.margin.startswith(">") or (
        line.size >= _SHORTEST_BLOCK_QUOTATION and bool(_QUOTED.fullmatch(line.text))
    )


def _reference_list(lines: Sequence[_Line]) -> Iterator[_Line]:
    """From its heading on, except for a paragraph of prose that follows it."""
    start = next((i for i, line in enumerate(lines) if i and _REFERENCES.fullmatch(line.text)), len(lines))
    for line in lines[start:]:
        if line.size >= segments.PASSAGE_SIZE and not _CITATION.search(line.text):
            return
        yield line


def repeated(whole: Normalised, set_text: Sequence[str]) -> Iterator[Span]:
    """Where the essay repeats a sentence of the set text, whatever its spacing, case and punctuation."""
    texts = [normalise(text)[0].text for text in set_text if text]
    if not texts:
        return
    letters = whole.replaced(_NOT_A_LETTER, "")
    for sentence in {span.of(text) for text in texts for span in segments.sentences(text)}:
        wanted = _NOT_A_LETTER.sub("", sentence)
        if segments.size(wanted) >= _SHORTEST_SET_SENTENCE:
            for match in regex.finditer(regex.escape(wanted), letters.text, regex.IGNORECASE):
                found = letters.original(Span(*match.span()))
                closing = int(np.searchsorted(whole.starts, found.end))
                stop = whole.text[closing : closing + 1] in (".", "?", "!")
                yield Span(found.start, int(whole.ends[closing]) if stop else found.end)

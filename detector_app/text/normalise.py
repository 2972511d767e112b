"""Removes what depends on how a text was typed or saved, so that only its wording is judged."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from detector_app.text.spans import Span

# Cyrillic and Greek letters that are drawn like Latin ones.
_LATIN_OF = dict(
    zip(
        "аеорсухіјѕԁһԛԝӏАВЕКМНОРСТХУІЈЅԚԜοινρυαΑΒΕΖΗΙΚΜΝΟΡΤΥΧɡ",
        "aeopcyxijsdhqwlABEKMHOPCTXYIJSQWoivpuaABEZHIKMNOPTYXg",
        strict=True,
    )
)
_ALIKE = "".join(_LATIN_OF)
_INVISIBLE = r"[[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}]--[\s\u3164]]"
# Joiners and selectors inside emoji, a byte-order mark and a word processor's soft hyphens are ordinary.
_HIDDEN = regex.compile(
    rf"(?V1)(?<!\p{{Extended_Pictographic}}\p{{EMod}}?\ufe0f?)(?!\A\ufeff)"
    rf"[{_INVISIBLE}--[\xad\ufe0e\ufe0f\p{{Cc}}]]"
)
_FOREIGN_WORD = regex.compile(rf"(?<!\p{{L}})(?=\p{{L}}*?[{_ALIKE}])\p{{L}}+")
_DISGUISABLE = regex.compile(rf"[A-Za-z{_ALIKE}]+")
_LATIN = regex.compile("[A-Za-z]")

_Replacement = str | Callable[[str], str]

_LETTERS: tuple[tuple[str, _Replacement], ...] = (
    (rf"(?V1){_INVISIBLE}+", ""),
    (r"[ᄀ-ᄒ][ᅡ-ᅵ][ᆨ-ᇂ]?|[가-힣][ᆨ-ᇂ]|\p{L}\p{M}{1,8}", lambda s: unicodedata.normalize("NFC", s)),
    (r"[\uff01-\uff5e\ufb00-\ufb06\U0001d400-\U0001d7ff…]", lambda s: unicodedata.normalize("NFKC", s)),
)
_LAYOUT: tuple[tuple[str, _Replacement], ...] = (
    (r"\r\n?|[\v\f\x85\u2028\u2029]", "\n"),
    (r"[^\S\n]{2,}|[^\S\n ]|\u3164", " "),
    (r"(?m)^ ?(?:[-*_=] ?){3,}+$", ""),
    (r"(?m)^ ?(?:(?:#{1,6}|[-*+•◦▪●○■□]|\d{1,2}[.)]) |> ?)+", ""),
    (r"\[(?=[^\[\]]{1,200}\]\(http)|\]\(http[^\s)]{1,500}\)", ""),
    (r"[*`]+|~~|(?<![\p{L}\d_])_+|(?<!_)_++(?![A-Za-z\d])|\\(?=\p{P})", ""),
    (r"[‘’‚‛ʼ´′]", "'"),
    (r"[“”„‟″]|''", '"'),
    (r"[‐‑−]", "-"),
    (r"[—–―]+|-{2,}", " - "),
    (r"\s{2,}|\n", " "),
    (r" (?=[,.!?;:](?!\w))|\A | \Z", ""),
    (r"(?<=[a-z]{2}[.!?])(?=[A-Z])|(?<=[가-힣][.!?,])(?=[가-힣])|(?<=[a-z],)(?=[A-Za-z])", " "),
)


@dataclass(frozen=True, eq=False)
class Normalised:
    """A text, with the place in the original of each of its characters. An added space has an empty place."""

    text: str
    starts: NDArray[np.int32]
    ends: NDArray[np.int32]

    def original(self, span: Span) -> Span:
        return Span(int(self.starts[span.start]), int(self.ends[span.end - 1]))

    def replaced(self, pattern: regex.Pattern[str], replacement: _Replacement) -> "Normalised":
        pieces, starts, ends, done = [], [], [], 0
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match[0])
            if new == match[0]:
                continue
            start, end = match.span()
            pieces += [self.text[done:start], new]
            starts += [self.starts[done:start], self.starts[start : start + 1].repeat(len(new))]
            ends += [self.ends[done:start], self.ends[end - 1 : end].repeat(len(new))]
            done = end
        new_starts, new_ends = np.concatenate([*starts, self.starts[done:]]), np.concatenate([*ends, self.ends[done:]])
        # A space that is put in where markup was taken out would end before it starts.
        return Normalised("".join([*pieces, self.text[done:]]), new_starts, np.maximum(new_starts, new_ends))


@dataclass(frozen=True)
class Disguises:
    """Characters that a reader cannot see but that could be meant to fool a detector."""

    hidden: int
    look_alike: int


def normalise(original: str) -> tuple[Normalised, Disguises]:
    """One line of NFC text with plain quotes and dashes, and without Markdown or disguised letters."""
    places = np.arange(len(original), dtype=np.int32)
    text = _apply(Normalised(original, places, places + 1), _LETTERS)
    unmasked = _unmask_letters(text)
    look_alike = sum(a != b for a, b in zip(text.text, unmasked.text, strict=True))
    return _apply(unmasked, _LAYOUT), Disguises(len(_HIDDEN.findall(original)), look_alike)


def _apply(text: Normalised, rules: tuple[tuple[str, _Replacement], ...]) -> Normalised:
    for pattern, replacement in rules:
        text = text.replaced(regex.compile(pattern), replacement)
    return text


def _unmask_letters(text: Normalised) -> Normalised:
    """Restores Latin letters, but only if some word mixes alphabets: Russian, or a lone α, stays as it is."""

    def disguised(word: str) -> bool:
        return bool(_DISGUISABLE.fullmatch(word))

    words = _FOREIGN_WORD.findall(text.text)
    if not any(len(word) > 2 and disguised(word) and _LATIN.search(word) for word in words):
        return text
    table = str.maketrans(_LATIN_OF)
    return text.replaced(_FOREIGN_WORD, lambda word: word.translate(table) if disguised(word) else word)

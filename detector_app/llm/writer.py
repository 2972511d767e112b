"""Finds who wrote an essay, by the Korean and English signs and by those of each language that it uses."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

import regex

from detector_app.llm.conventions import CAPITALISED, Conventions
from detector_app.llm.identity import find_identity, header_fields, lines_of
from detector_app.llm.indonesian import INDONESIAN
from detector_app.llm.thai import THAI
from detector_app.llm.vietnamese import VIETNAMESE, unaccented

_LANGUAGES = (VIETNAMESE, THAI, INDONESIAN)
_CHARACTERS_A_SIGN = 200
"""Prose in a language shows a sign of it at least so often; a quoted phrase does not."""
_SHORTEST_UNMISTAKABLE_NUMBER = 5
_MOST_WORDS = 5


@dataclass(frozen=True)
class Writer:
    names: frozenset[str]
    numbers: frozenset[str]
    conventions: tuple[Conventions, ...]
    """Those that the essay follows, in its prose or only in its name line."""


def find_writer(text: str) -> Writer:
    names, numbers = find_identity(text)
    lines = lines_of(text)
    prose, fields = "\n".join(lines), header_fields(lines)
    local: set[str] = set()
    followed = []
    for language in _LANGUAGES:
        matches = [match for pattern in language.labelled for match in regex.finditer(pattern, prose)]
        spoken = len(regex.findall(language.prose, prose)) * _CHARACTERS_A_SIGN > len(prose)
        if not (matches or spoken):
            continue
        followed.append(language)
        labelled = {match["name"] for match in matches}
        lone = (regex.fullmatch(pattern, field) for pattern in language.name_lines for field in fields)
        found = {match["name"] for match in lone if match}
        local |= labelled | {name for name in found if not regex.search(language.ordinary, name)}
        if spoken:
            names = {name for name in names if not regex.search(language.ordinary, name)}
        written = (number for pattern in language.numbers for number in regex.findall(pattern, prose))
        numbers |= {number for number in written if len(number) >= _SHORTEST_UNMISTAKABLE_NUMBER}
    return Writer(frozenset(names | local), frozenset(numbers), tuple(followed))


def name_key(name: str) -> str:
    """The same for `Nguyen Van An` and `NGUYỄN VĂN AN`."""
    return " ".join(unaccented(name).lower().split())


def respellings(keys: Container[str], text: str) -> Iterator[str]:
    """The names with these keys as `text` has them, whatever their accents and spaces."""
    run = rf"(?<!\p{{L}})(?P<word>{CAPITALISED})(?:\s{{1,3}}(?P<word>{CAPITALISED})){{1,{_MOST_WORDS - 1}}}"
    for match in regex.finditer(run, text, overlapped=True):
        starts = (text[match.start() : end] for end in match.ends("word")[1:])
        yield from (written for written in starts if name_key(written) in keys)

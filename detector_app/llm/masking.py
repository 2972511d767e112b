"""Replaces names, student numbers and contact details with placeholders."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import regex

from detector_app.llm import name_lists as lists
from detector_app.llm.conventions import Conventions, Place
from detector_app.llm.identity import CLASS_NUMBER, NUMBER_LABEL, STUDENT_NUMBER
from detector_app.llm.writer import find_writer, name_key, respellings

NAME, NUMBER, EMAIL, PHONE = "[NAME]", "[NUMBER]", "[EMAIL]", "[PHONE]"

_SEPARATOR = r"(?:\s?[\p{Pd}.]\s?|\s)"
_EMAIL_SHAPE = (r"[A-Za-z0-9._%+-]{1,64}\s?@\s?[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63}){0,6}\.[A-Za-z]{2,24}", EMAIL)
_BY_SHAPE = (
    (rf"(?<!\d)\d\d[01]\d[0-3]\d{_SEPARATOR}?[1-8](?:\d{{6}}(?!\d)|[*xX●]{{6}})", NUMBER),
    (rf"(?<![\d+])\+\d{{1,3}}{_SEPARATOR}?\(?\d{{1,4}}\)?(?:{_SEPARATOR}?\d{{3,4}}){{2}}(?!\d)", PHONE),
    (rf"(?<!\d)(?:\(0\d\d?\d?\)|0[1-9]\d?\d?\)?){_SEPARATOR}?\d{{3,4}}{_SEPARATOR}?\d{{4}}(?!\d)", PHONE),
    (rf"(?<!\d)(?:1-)?(?:\(\d{{3}}\)\s?|\d{{3}}{_SEPARATOR})\d{{3}}{_SEPARATOR}\d{{4}}(?!\d)", PHONE),
    (r"(?i:phone|tel|cell|mobile|전화|연락처)[^\d\n]{0,12}\K\d{3,7}-?\d{4}(?!\d)(?<!\b\d{4}-\d{4})", PHONE),
    (rf"{NUMBER_LABEL}\K{STUDENT_NUMBER}", NUMBER),
    (CLASS_NUMBER, NUMBER),
)
_LONGEST_NAME = 60

_ANYWHERE = ("", "")
_AS_KOREAN_WORD = ("(?<![가-힣])", rf"(?:{lists.KOREAN_PARTICLES}){{0,3}}(?![가-힣])")
_AS_LATIN_WORD = (r"(?<![\p{Latin}\[])|(?<=\[)(?!NAME|NUMBER|EMAIL|PHONE)", r"(?!\p{Latin})")
_AS_NUMBER = (r"(?<!\d[.,]?)", r"(?![.,]?\d)")

_Placeholders = dict[str, tuple[str, Place]]
"""By written form: what replaces it, and where."""


class Masker:
    """Learns who wrote `raw_text`, then masks them in any text, however its lines have been joined."""

    def __init__(self, raw_text: str, names: Sequence[str] = ()) -> None:
        text = plain(raw_text)
        writer = find_writer(text)
        own = sorted(writer.names)
        roster_forms, roster_keys = _roster(tuple(names), writer.conventions)
        respelt = set(respellings(roster_keys | set(map(name_key, own)), text)) if writer.conventions else ()
        # A language's own shapes go first, since the general ones would take a part of them.
        self._shapes = [
            _EMAIL_SHAPE,
            *((pattern, NUMBER) for language in writer.conventions for pattern in language.numbers),
            *((pattern, PHONE) for language in writer.conventions for pattern in language.phones),
            *_BY_SHAPE,
        ]
        self._forms = {
            **dict.fromkeys(writer.numbers, (NUMBER, _AS_NUMBER)),
            **_placeholders(own, writer.conventions),
            **roster_forms,
            **_placeholders(sorted(respelt), writer.conventions),
        }
        self._lengths = sorted({len(form) for form in self._forms}, reverse=True)
        self._starts = {form[:2] for form in self._forms}

    def mask(self, text: str) -> str:
        text = plain(text)
        for pattern, placeholder in self._shapes:
            text = regex.sub(pattern, placeholder, text)
        return regex.sub(r"\[NAME\](?:,? (?:\p{Lu}\.? )?\[NAME\])+", NAME, "".join(self._pieces(text)))

    def _pieces(self, text: str) -> Iterator[str]:
        position = 0
        while position < len(text):
            piece, position = self._form_at(text, position) or (text[position], position + 1)
            yield piece

    def _form_at(self, text: str, start: int) -> tuple[str, int] | None:
        """Looked up rather than searched for, so that the time does not grow with the number of names."""
        if text[start : start + 2] not in self._starts:
            return None
        for length in self._lengths:
            form = text[start : start + length]
            if form in self._forms:
                placeholder, (before, after) = self._forms[form]
                end = start + len(form)
                if regex.match(before, text, pos=start) and regex.match(after, text, pos=end):
                    return placeholder, end
        return None


def plain(text: str) -> str:
    """One spelling for what looks the same: no invisible characters, odd spaces or full-width forms."""
    text = regex.sub(r"[\p{Default_Ignorable_Code_Point}\p{Cs}]", "", regex.sub(r"[\p{Zs}\u3164]", " ", text))
    text = regex.sub(r"[！-～]", lambda match: unicodedata.normalize("NFKC", match[0]), text)
    text = regex.sub("\u0e4d([\u0e48-\u0e4b]?)\u0e32", "\\1\u0e33", text)  # Thai's sara am, typed in two parts.
    text = regex.sub(r"(\p{M}{30})\p{M}+", r"\1", text)  # NFC sorts a pile of accents in quadratic time.
    return unicodedata.normalize("NFC", text)


@lru_cache(8)
def _roster(names: tuple[str, ...], conventions: tuple[Conventions, ...]) -> tuple[_Placeholders, set[str]]:
    """Its forms and its keys, worked out once for a class."""
    spelt = list(map(plain, names))
    return _placeholders(spelt, conventions), set(map(name_key, spelt))


def _placeholders(names: Iterable[str], conventions: Sequence[Conventions]) -> _Placeholders:
    forms: _Placeholders = {}
    for name in names:
        forms |= dict.fromkeys(regex.findall(r"\d{5,20}", name), (NUMBER, _AS_NUMBER))
        forms |= {form: (NAME, place) for form, place in _mentions_of(name[:_LONGEST_NAME], conventions)}
    return forms


def _mentions_of(name: str, conventions: Sequence[Conventions]) -> Iterable[tuple[str, Place]]:
    """By the first language that has its own rule for a name in this script."""
    own = (list(language.mentions(name)) for language in conventions if language.mentions)
    return next(filter(None, own), _forms_of(name))


def _forms_of(name: str) -> Iterator[tuple[str, Place]]:
    """The ways in which a name is written in running text."""
    korean = regex.findall(r"[가-힣]+", name)
    whole = "".join(korean)
    for word in [whole] if len(whole) <= 4 else korean:
        if len(word) == 2:
            yield from ((form, _AS_KOREAN_WORD) for form in (word, " ".join(word)))
        elif len(word) > 2:
            surname = regex.match(lists.KOREAN_SURNAMES, word[:-2])
            given = word[surname.end() if surname else 0 :]
            yield given, _AS_KOREAN_WORD
            spellings = (word, " ".join(word), f"{word.removesuffix(given)} {given}".strip())
            yield from ((form, _ANYWHERE) for form in spellings)

    words = regex.findall(r"(?:(?![가-힣])[\p{L}\p{M}])+(?:['’-]\p{Latin}+)*", name)
    parts = [word for word in words if len(word) > 1 and word not in lists.NAME_PARTICLES]
    spellings_of_parts = {part.replace("-", joint) for part in parts for joint in ("-", "", " ")}
    forms = {case(part) for part in spellings_of_parts for case in (str, str.title, str.capitalize, str.upper)}
    if len(words) > 1:
        forms |= {case(" ".join(words)) for case in (str, str.title, str.lower, str.upper)}
    for form in forms:
        yield from ((form.replace("’", "'").replace("'", mark), _AS_LATIN_WORD) for mark in "'’")

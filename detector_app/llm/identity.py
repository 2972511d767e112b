"""Finds who wrote an essay: the names and student numbers in its name lines and self-introductions.

Every repeat in these patterns is bounded, which keeps the search linear in the length of the text.
"""

from collections.abc import Iterator
from itertools import pairwise

import regex

from detector_app.llm import name_lists as lists

CLASS_NUMBER = (
    r"(?<!\d)(?:(?:\d\s{0,3}학년[\s,]{0,3})?\d{1,2}\s{0,3}반|\d\s?-\s?\d{1,2}|\d\s{0,3}학년)"
    r"[\s,]{0,3}\d{1,2}\s{0,3}번"
)
NUMBER_LABEL = (
    r"(?:학\s{0,3}번|수험\s?번호|(?:학생|출석)\s?번호|(?i:\bstudent\s?(?:id|number|no\b\.?|#)(?:\s(?:number|no\b\.?))?)"
    r"|\bID(?=\s?[:#]))(?:[은는]|\sis)?[\s:=#|)\]]{0,8}"
)
STUDENT_NUMBER = r"[A-Za-z]{0,3}\d[\d-]{1,14}\d"

_EDGE_LINES = 8
_LINE_LENGTH = 120

# A name starts a word, or follows the class with no space where it cannot be a particle.
_SURNAME = rf"(?:(?<![가-힣])|(?<=\d ?(?:학년|반|번))(?!. |이라[서고는도면]))(?:{lists.KOREAN_SURNAMES})"
_KOREAN = rf"{_SURNAME}(?: [가-힣] [가-힣]| [가-힣]{{2}}|[가-힣]{{1,3}}?)"
_GIVEN = f"[{lists.KOREAN_GIVEN_SYLLABLES}]"
_SURE_KOREAN = f"{_SURNAME}(?: {_GIVEN} ?|{_GIVEN}){_GIVEN}"
_ANY_KOREAN = r"(?:[가-힣](?: [가-힣]){1,3}|[가-힣] [가-힣]{2}|[가-힣]{2,7}?)"
_COPULA = r"(?:입니다|이라고|라고|이에요|예요|이다|이고|이며|이야)"
_END = rf"(?={_COPULA}|올림|드림|(?![가-힣]))"
_WORD = r"\p{Latin}[\p{Latin}'’-]{0,24}"
_CAPITALISED = r"(?:\p{Lu}\.|(?=\p{Latin})\p{Lu}[\p{Latin}'’-]{1,24})"
_LATIN = rf"{_CAPITALISED}(?: (?:(?:{'|'.join(sorted(lists.NAME_PARTICLES))}) ){{0,2}}{_CAPITALISED}){{0,3}}"
_ANY_LATIN = rf"(?:(?:\p{{Latin}}\.|{_WORD}),? ){{0,3}}{_WORD}"
_HONORIFIC = r"(?:Mrs?|Ms|Miss|Dr|Prof|Professor)\b\.? ?"
_KOREAN_LABEL = (
    r"(?<![가-힣])(?:학번[ /·]?|학생 ?)?"
    r"(?:이\s?름|성\s?명|성함|작성자|제출자|발표자|글쓴이|학생명?|(?:담당|지도|담임) ?(?:교사|교수|선생)님?)"
)
_ENGLISH_LABEL = r"(?i:\b(?:name|student|teacher|instructor|professor|(?:written|submitted|prepared) by))"
_SCHOOLING = r"(?:\d ?(?:학년|반|번)|학과|학부|전공|학번|학교|다니는|재학 ?중인|학생|지원자|[중고][123])"
_NOT_A_YEAR = r"(?<![\d,.])(?!(?:19|20)\d\d(?!\d))(?P<number>\d{4,10}|\d-\d{1,2}-\d{1,2})(?!\d)"
_GAP = r"[\s,/|_:.()\[\]-]{0,4}"

# Signs that hold wherever they stand.
_ANYWHERE = (
    rf"{NUMBER_LABEL}(?P<number>{STUDENT_NUMBER})(?:{_GAP}(?P<name>{_SURE_KOREAN}){_END})?",
    rf"{_KOREAN_LABEL}\s?[:=|)\]\t]\s?(?:\d{{4,10}}\s?)?(?P<name>{_ANY_KOREAN}{_END}|{_LATIN})",
    rf"{_ENGLISH_LABEL}\s?[:=|\t][\s_]{{0,8}}(?:{_HONORIFIC})?"
    rf"(?P<name>{_ANY_LATIN}(?=[\t\n_]|$)|{_LATIN}|{_ANY_KOREAN}{_END})",
    rf"{CLASS_NUMBER}{_GAP}(?P<name>{_SURE_KOREAN}|{_KOREAN}(?={_COPULA}|[\t\n]|$))",
    rf"(?:\d ?학년|\d ?반){_GAP}(?P<name>{_SURE_KOREAN}){_END}",
    rf"{_SCHOOLING} (?P<name>{_SURE_KOREAN}|{_SURNAME}[가-힣]{{2}}(?=입니다|이?라고 합니다)) ?{_COPULA}",
    rf"(?<![가-힣])(?:제|내|저의|나의) ?이름은 ['\"‘“]?"
    rf"(?P<name>[가-힣]{{2,7}}?(?=['\"’”]? ?{_COPULA}|[.,])|{_LATIN})",
    rf"(?<![가-힣])(?:저는|나는|안녕하세요[.,!]?|안녕하십니까[.,!?]?) (?P<name>{_SURE_KOREAN}) ?{_COPULA}",
    r"(?<![가-힣])저는 (?:[^.\n]{1,40} )?(?P<name>[가-힣]{2,5}?)이?라고 합니다",
    rf"(?i:\bmy (?:full |first |last )?name(?: is|['’]s)) (?P<name>{_LATIN}|{_WORD}(?: {_WORD}(?=[.,]))?)",
    rf"(?i:\b(?:sincerely|regards|respectfully|yours truly|yours faithfully)),\s(?P<name>{_LATIN})",
)
# Signs that hold near the top or the bottom, even where the line breaks are lost.
_NEAR_AN_EDGE = (
    rf"{_NOT_A_YEAR}{_GAP}(?P<name>{_SURE_KOREAN}){_END}",
    rf"(?P<name>{_SURE_KOREAN}){_GAP}"
    rf"(?:{CLASS_NUMBER}|\d ?학년 ?\d{{1,2}} ?반|{_NOT_A_YEAR}(?![가-힣]))",
    rf"{_KOREAN_LABEL} (?P<name>{_SURE_KOREAN}){_END}",
    rf"(?<![가-힣])(?P<name>{_KOREAN}|[가-힣]{{2}}) (?:올림|드림|씀)\.?$",
)
# Signs that hold for a whole line there, or for a field of one.
_WHOLE_FIELD = (
    rf"(?:.{{0,60}}(?:{_SCHOOLING}|\d-\d{{1,2}}|{_KOREAN_LABEL})[ .]?)(?P<name>{_KOREAN})(?: ?학생)?",
    rf"{_NOT_A_YEAR} ?(?P<name>{_KOREAN}|{_LATIN})",
    rf"(?P<name>{_KOREAN}|{_LATIN}) ?(?:{_NOT_A_YEAR}|{CLASS_NUMBER})",
    rf"{CLASS_NUMBER} ?(?P<name>{_ANY_KOREAN}|{_LATIN})",
    r"(?P<number>\d{5,10})",
    rf"(?:\d{{1,4}} ?|[가-힣]{{1,10}}[초중고대과] )?(?P<name>{_SURE_KOREAN})"
    r"(?: ?(?:학생|선생님|교수님)께?)?\.?",
    rf"(?i:(?:(?:written|submitted|prepared) )?by|from|name):? (?P<name>{_ANY_LATIN}|{_KOREAN})\.?",
    rf"{_HONORIFIC}(?P<name>{_LATIN})",
    rf"(?P<name>{_LATIN}),? (?i:period|per\.|block|grade|class) ?\d{{1,2}}.{{0,20}}",
)
_FIELD_BREAK = r"\t| [-–—] |[/|()\[\]<>·_]|, |(?<=[가-힣])-|^[-–—~] ?| ?[-–—~]$"
_MLA_LINE = rf"{_HONORIFIC}|(?i:period|instructor|teacher|professor)\b"
_SIGN_OFF = r"(?i)(?:sincerely|(?:\w+ )?regards|best|love|thanks|thank you|from|by|yours(?: \w+)?|your \w+)[,:]?"
ORDINARY_ENDING = r"\w{3,}(?:[ts]ions?|ments?|ness|ship|ism|ity|ogy|ies|[ae]nce|ing|ive|ful|less|ous|ics?|ure)"


def find_identity(text: str) -> tuple[set[str], set[str]]:
    """The names and the student numbers in `text`."""
    lines = lines_of(text)
    edges = _edges(lines)
    short_lines = [line for line in edges if len(line) <= _LINE_LENGTH]
    prose = "\n".join(lines)

    matches = [match for pattern in _ANYWHERE for match in regex.finditer(pattern, prose)]
    for part in (prose[:_LINE_LENGTH], prose[-_LINE_LENGTH:], *short_lines):
        matches += [match for pattern in _NEAR_AN_EDGE for match in regex.finditer(pattern, part)]
    for field in header_fields(lines):
        matches += filter(None, (regex.fullmatch(pattern, field) for pattern in _WHOLE_FIELD))

    names, numbers = set(_bare_names(edges, prose)), set()
    for match in matches:
        found = match.groupdict()
        name = _without_ordinary_words(found.get("name") or "")
        if name:
            names.add(name)
        if found.get("number") and (name or not found.get("name")):
            numbers.add(found["number"])
    return names, numbers


def lines_of(text: str) -> list[str]:
    """Without blank lines and Markdown's marks, and with a tab for each wide gap."""
    lines = (regex.sub(r"\s{2,}", "\t", regex.sub(r"[*#]", "", line).strip()) for line in text.splitlines())
    return [line for line in lines if line]


def header_fields(lines: list[str]) -> set[str]:
    """The short lines near the top and the bottom, and their parts."""
    return {field for line in _edges(lines) if len(line) <= _LINE_LENGTH for field in _fields(line)}


def _edges(lines: list[str]) -> list[str]:
    return lines[:_EDGE_LINES] + lines[_EDGE_LINES:][-_EDGE_LINES:]


def _fields(line: str) -> list[str]:
    return [line.replace("\t", " "), *filter(None, map(str.strip, regex.split(_FIELD_BREAK, line)))]


def _without_ordinary_words(name: str) -> str:
    """A pattern can run on into the next label or the title: `Jane Doe Date`."""
    words = name.split()
    if "".join(words) in lists.KOREAN_WORDS:
        return ""
    ordinary = (index for index, word in enumerate(words) if word.lower().rstrip(",") in lists.ENGLISH_WORDS)
    return " ".join(words[: next(ordinary, None)])


def _bare_names(edges: list[str], prose: str) -> Iterator[str]:
    """Names with no label, which only their shape and their neighbours tell from a title."""
    lower_case = set(regex.findall(r"\b\p{Ll}+\b", prose))
    for (before, line), (_, after) in pairwise(pairwise(["", *edges, ""])):
        yield from _joined_name(line)
        if len(line) > _LINE_LENGTH:
            continue
        signed = bool(regex.fullmatch(_SIGN_OFF, before))
        for field in _fields(line):
            if regex.fullmatch(_KOREAN, field) and _without_ordinary_words(field):
                # The first line may be the title, and a title's word comes back in the essay.
                unusual_name = bool(before) and len(field) == 3 and prose.count(field) == 1
                if field == line and (unusual_name or regex.search(rf"{_SCHOOLING}$", before)):
                    yield field
            elif regex.fullmatch(rf"(?:{_ANY_LATIN})\.?", field):
                name = field.rstrip(".")
                heads_mla = not before and field == line and bool(regex.match(_MLA_LINE, after))
                placed = signed or heads_mla or bool(regex.match(r"[-–—~]", line) and not after)
                if name == _without_ordinary_words(name) and (placed or _is_latin_name(name, lower_case)):
                    yield name


def _joined_name(line: str) -> Iterator[str]:
    """A byline or an MLA header that shares its line with the title or the essay."""
    start = line[:_LINE_LENGTH]
    for pattern in (
        rf"^(?P<name>{_LATIN}) {_HONORIFIC}(?P<name>{_CAPITALISED})",
        rf"^(?:[^.]{{0,60}} )?By:? (?P<name>{_CAPITALISED} {_CAPITALISED})",
        rf"^[^.]{{1,60}} by (?P<name>{_CAPITALISED} {_LATIN})$",
        rf"\bI(?: am|['’]m) (?P<name>(?=(?i:{'|'.join(sorted(lists.GIVEN_NAMES))})\b){_LATIN})",
    ):
        if match := regex.search(pattern, start):
            yield from filter(None, map(_without_ordinary_words, match.captures("name")))


def _is_latin_name(name: str, lower_case: set[str]) -> bool:
    words = name.lower().replace(",", "").split()
    if words[0] in lists.GIVEN_NAMES:
        return len(words) <= 2 or bool(regex.fullmatch(_LATIN, name))
    if len(words) < 2 or not regex.fullmatch(_LATIN, name.replace(",", "")):
        return False
    if {words[0], words[-1]} & (lists.SURNAMES - lower_case):
        return True
    words = [word for word in words if word not in lists.NAME_PARTICLES]
    return not any(word in lower_case or regex.fullmatch(ORDINARY_ENDING, word) for word in words)

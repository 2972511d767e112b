"""Reads a student's name, number and class from the names of a file and its folders, or from a sheet's cell."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace

import regex

from detector_app.documents.sources import Submission
from detector_app.llm import name_lists as lists
from detector_app.llm.writer import find_writer
from detector_app.scans.model import Student

SUFFIX = r"\.[A-Za-z][A-Za-z\d]{1,4}$"
_MOODLE = r"(?P<who>.+?)_\d+_assignsubmission_"
_CANVAS = r"(?P<who>[\p{Ll}\p{Lo}-]+)(?:_(?i:late))?_\d{3,}_(?:\d{4,}_(?P<rest>.+)|text$)"
_GRADE, _CLASS = r"(?P<grade>[1-6])", r"(?P<class>\d{1,2})"
_CLASSROOM = rf"(?:{_GRADE} ?학년[ _-]?)?{_CLASS} ?반"
# The first that matches says most.
_NUMBERS = (
    rf"(?<!\d){_CLASSROOM}(?:[ _-]?(?P<number>\d{{1,2}})(?: ?번|(?!\d)))?",
    rf"(?<![\d.-]){_GRADE}[-_]{_CLASS}[-_ ](?P<number>\d{{1,2}})(?: ?번|(?!\d))",
    rf"(?<![\dA-Za-z]){_GRADE}(?P<class>0[1-9]|[12]\d|[1-9])(?P<number>0[1-9]|[1-5]\d)(?!\d)",
    r"(?<![\dA-Za-z])(?P<number>[A-Za-z]?\d{5,10})(?!\d)",
    rf"^{_GRADE}-{_CLASS}(?![\d-])",
    r"^(?P<number>\d{1,3})(?: ?번|(?=[ _.-]|[가-힣]{3}(?![가-힣])))",
)
_MARK = "\0"
"""Stands where the number stood."""
_KOREAN = rf"(?:{lists.KOREAN_SURNAMES})[가-힣]{{1,2}}"
_SURE_KOREAN = rf"(?:{lists.KOREAN_SURNAMES})[{lists.KOREAN_GIVEN_SYLLABLES}]{{2}}"
LATIN_WORD = r"\p{Latin}+(?:['’-]\p{Latin}+)*"
_PARTICLE_IN_A_TITLE = "[의와과에로를는가도] [가-힣|]"
# What files are called, beside what essays are.
_FILE_WORDS = frozenset(
    "최종 최종본 원고 원본 제출용 제출본 제출물 수정본 문서 한글 발표문 방학 주차 차시 정답 양식 안내 안내문 연습 "  # noqa: SIM905
    "copy doc document late revised rough submission untitled v version".split()
)
TITLE_WORDS = _FILE_WORDS | lists.KOREAN_WORDS | lists.ENGLISH_WORDS
MENTIONS_OF_A_SUBJECT = 3
_LONGEST_NAME_LINE = 24


def student_at(submission: Submission, text: str) -> Student:
    parts = [composed(part) for part in submission.place]
    stems = [regex.sub(SUFFIX, "", part) for part in parts]
    found = [_from_platform(stem, text) or _from_file_name(stem, text) for stem in stems]
    if cell := " ".join(composed(submission.student).split()):
        student, owner = _from_labelled(cell), len(parts) - 1
    else:
        # A platform's naming is surest, then a name with its number, then the innermost name.
        ranks = [
            (bool(regex.match(f"{_MOODLE}|{_CANVAS}", stem)), bool(one.name and one.number), bool(one.name), depth)
            for depth, (stem, one) in enumerate(zip(stems, found, strict=True))
        ]
        owner = max(ranks)[-1] if ranks else 0
        student = found[owner] if found else Student()
    same = [one for one in found if one.name == student.name and one.number]
    folders = [part for part in parts[:owner] if not part.lower().endswith(".zip")]
    group = _first(one.group for one in (student, *reversed(found))) or "/".join(folders)
    if group.isdigit() and (grade := regex.search(rf"{_GRADE} ?학년", "/".join(folders))):
        group = f"{grade['grade']}-{group}"
    return Student(student.name, student.number or _first(one.number for one in same), group)


def prose_of(text: str) -> str:
    return "\n".join(line for line in text.splitlines() if len(line) > _LONGEST_NAME_LINE)


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _first(values: Iterable[str]) -> str:
    return next(filter(None, values), "")


def _numbered(text: str) -> tuple[Student, str]:
    """The number and the class, and the text with `_MARK` in their place."""
    for pattern in _NUMBERS:
        if match := regex.search(pattern, text):
            grade, room, number = (match.groupdict().get(part) or "" for part in ("grade", "class", "number"))
            group = "-".join(str(int(part)) for part in (grade, room) if part)
            student = Student("", number.lstrip("0") if len(number) <= 3 else number, group)
            return student, f"{text[: match.start()]}{_MARK}{text[match.end() :]}"
    return Student(), text


def _from_labelled(text: str) -> Student:
    """For a text that is known to name the student."""
    student, rest = _numbered(text)
    if "@" in text:
        return Student(text)
    return replace(student, name=" ".join(regex.sub(rf"[{_MARK}_/()\[\]]", " ", rest).split()).strip(" ,.-"))


def _from_platform(stem: str, text: str) -> Student | None:
    """The numbers that Moodle and Canvas add are their own, not the school's."""
    if match := regex.match(_MOODLE, stem):
        return _from_labelled(match["who"])
    if match := regex.match(_CANVAS, stem):
        own = _from_file_name(match["rest"] or "", text)
        return replace(own if own.name else Student(), name=_unjoined(match["who"], f"{match['rest']}\n{text}"))
    return None


def _unjoined(joined: str, text: str) -> str:
    """Canvas writes Jane Doe as `doejane`, which would mask nothing. The essay or the name lists show the seam."""
    written = set(regex.findall(r"\p{L}+", text))
    proper = {word.lower() for word in written if word.lower() not in written} - TITLE_WORDS
    known_last, known_first = proper | lists.SURNAMES, proper | lists.GIVEN_NAMES
    seams = []
    for at in range(2, len(joined) - 1):
        last, first = joined[:at], joined[at:]
        known = [part for part, names in ((last, known_last), (first, known_first)) if part in names]
        seams.append((sum(map(len, known)), f"{first} {last}".title()))
    letters, name = max(seams, default=(0, joined))
    return name if letters > 2 else joined


def _from_file_name(stem: str, text: str) -> Student:
    student, rest = _numbered(stem)
    fields = [field.strip() for field in regex.split(r" [-–—] |[()\[\]]", rest)]
    # Google Classroom and Forms set the name off from the title with a dash.
    set_off = len(fields) > 1
    candidates = [
        (beside, -order, name)
        for order, field in enumerate(fields)
        for name, beside in _candidates(field, _MARK in fields)
        if _is_name(name, beside and bool(student.number), set_off and name == field, text)
    ]
    name = max(candidates, key=lambda candidate: candidate[:2])[2] if candidates else ""
    # Without a name, a number may be a date or a count.
    sure = name or rest == _MARK or (student.group and not regex.search(r"(?<!\d)\d{4}(?!\d)", stem)) or "반" in stem
    return replace(student, name=name) if sure else Student()


def _candidates(field: str, number_set_off: bool) -> Iterable[tuple[str, bool]]:
    """Korean words and runs of Latin words that are in no title, each with whether the number is beside it."""
    field = regex.sub(r"(?<=\p{Ll}{3})(?=\p{Lu}\p{Ll})", " ", field)
    if " " not in field and "_" not in field:
        field = field.replace("-", " ")
    field = regex.sub(rf"[가-힣]+|{LATIN_WORD}", lambda m: "|" if m[0].lower() in TITLE_WORDS else m[0], field)
    for match in regex.finditer(rf"[가-힣]+|{LATIN_WORD}(?:(?:[ _.]|[,.] ){LATIN_WORD})*", field):
        before, after = field[: match.start()].rstrip(" _.-"), field[match.end() :].lstrip(" _.-")
        beside = before.endswith(_MARK) or after.startswith(_MARK) or (number_set_off and match[0] == field)
        if beside or not regex.match(_PARTICLE_IN_A_TITLE, field, pos=match.end() - 1):
            yield regex.sub(r"_|\.(?! )", " ", match[0]), beside


def _is_name(name: str, numbered: bool, set_off: bool, text: str) -> bool:
    """A name that the essay keeps coming back to is its subject: 이순신, Harry Potter."""
    prose = prose_of(text)
    if regex.match("[가-힣]", name):
        sure = bool(regex.fullmatch(_SURE_KOREAN, name))
        if not regex.fullmatch(_KOREAN, name) or (sure and numbered):
            return sure
        return (sure or numbered) and prose.count(name) < MENTIONS_OF_A_SUBJECT
    words = regex.findall(LATIN_WORD, name)
    if len(words) > 4 or any(prose.count(word.title()) >= MENTIONS_OF_A_SUBJECT for word in words if word[2:]):
        return False
    ends = {words[0].lower(), words[-1].lower()}
    ordinary = any(regex.search(rf"\b{word.lower()}\b", text) for word in words)
    given, surname = ends & lists.GIVEN_NAMES, ends & lists.SURNAMES
    if (given and surname) or ((given or surname) and not ordinary):
        return True
    spelt = " ".join(words).title()
    if not (text and len(words) > 1 and (numbered or set_off or spelt in text[:200])):
        return False
    return spelt in find_writer(f"{spelt}\n{text}" if numbered or set_off else text).names

"""Who is in a class. A file's plain name counts as a student's if the essay or the other files bear that out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import regex

from detector_app.documents.sources import Submission
from detector_app.llm import name_lists as lists
from detector_app.llm import thai, vietnamese
from detector_app.llm.identity import ORDINARY_ENDING
from detector_app.llm.masking import plain
from detector_app.llm.writer import Writer, find_writer, name_key
from detector_app.scans.file_names import (
    LATIN_WORD,
    MENTIONS_OF_A_SUBJECT,
    SUFFIX,
    TITLE_WORDS,
    composed,
    prose_of,
    student_at,
)
from detector_app.scans.model import Source, Student

_OPENING = 20_000
_PLAIN_NAME = rf"(?=\p{{Lu}}){LATIN_WORD}(?: (?=\p{{Lu}}){LATIN_WORD}){{1,4}}|[\p{{Thai}}.]+ \p{{Thai}}+"


@dataclass(frozen=True)
class Guess:
    """What one file says of its student. `plain_name` is its whole name, if that could be a person's."""

    student: Student
    plain_name: str = ""


def guess_of(submission: Submission) -> Guess:
    text = composed(submission.text[:_OPENING]) if isinstance(submission.text, str) else ""
    student = student_at(submission, text)
    stem = regex.sub(SUFFIX, "", composed(submission.place[-1])) if submission.place else ""
    name = " ".join(stem.replace("_", " ").split())
    if submission.student.strip() or student.name not in name or not regex.fullmatch(_PLAIN_NAME, name):
        return Guess(student)
    name, writer = regex.sub(rf"^{thai.TITLE}", "", name), find_writer(plain(text))
    if _is_title(name, text, writer):
        return Guess(student)
    if name_key(name) in map(name_key, writer.names):
        return Guess(replace(student, name=name), name)
    return Guess(student, name if _could_be_name(name, text) else "")


def students_of(guesses: Sequence[Guess]) -> list[Student]:
    """Where most files have a different plain name each, the class has named its files after itself."""
    named_so = len({guess.plain_name for guess in guesses} - {""}) > max(1, len(guesses) / 2)
    return [
        replace(one.student, name=one.plain_name) if named_so and one.plain_name else one.student for one in guesses
    ]


def class_names(submissions: Sequence[Submission]) -> tuple[str, ...]:
    """What to mask in essays that are read without being stored as a scan."""
    students = students_of([guess_of(one) for one in submissions])
    return names_of(Source(one.id, one.place, one.student, who) for one, who in zip(submissions, students, strict=True))


def _is_vietnamese_name(name: str) -> bool:
    """Its words are ordinary ones, so only the surname tells."""
    return bool(regex.match(rf"(?i){vietnamese.SURNAME} ", name)) and (name.count(" ") > 1 or not name.isascii())


def _is_title(name: str, text: str, writer: Writer) -> bool:
    if prose_of(text).count(name) >= MENTIONS_OF_A_SUBJECT:
        return True
    if any(regex.search(language.ordinary, name) for language in writer.conventions):
        return True
    return not _is_vietnamese_name(name) and not TITLE_WORDS.isdisjoint(name.lower().split())


def _could_be_name(name: str, text: str) -> bool:
    """With no name line to go by: the essay does not use the words, and they do not look like ordinary ones."""
    prose, words = prose_of(text), name.lower().split()
    if name.lower() in prose.lower() or not name[0].isupper():
        return False
    if _is_vietnamese_name(name):
        return True
    if len(words) > 3 or regex.search(vietnamese.LETTER, name.lower()):
        return False
    written = Counter(regex.findall(LATIN_WORD, prose))
    if any(written[word] or written[word.title()] >= MENTIONS_OF_A_SUBJECT for word in words):
        return False
    return words[0] in lists.GIVEN_NAMES or not any(regex.fullmatch(ORDINARY_ENDING, word) for word in words)


def names_of(sources: Iterable[Source]) -> tuple[str, ...]:
    """What to mask. Students write of their classmates too, so every essay gets the whole class's."""
    names: set[str] = set()
    for source in sources:
        if source.student.name or source.student.number:
            written = " ".join((source.cell, *source.place))
            names |= {source.student.name, *regex.findall(r"\d{5,}", written)}
    return tuple(sorted(names - {""}))

"""What an essay's PDF says. The student may read it, so it is never given the teacher's note or another row."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from detector_app.engine.result import Result
from detector_app.scans.model import Evidence
from detector_app.signals.base import Signal
from detector_app.signals.reference import Reference
from detector_app.wording.catalogue import Wording
from detector_app.wording.evidence import Mark, rewrites_of, runs_of, word_diff
from detector_app.wording.results import signal_words, verdict_words

_QUESTIONS = ("process", "drafts", "explain", "sources", "tools")


class Role(Enum):
    TITLE = auto()
    VERDICT = auto()
    HEADING = auto()
    LABEL = auto()
    BODY = auto()
    CAPTION = auto()
    ESSAY = auto()


@dataclass(frozen=True)
class Paragraph:
    role: Role
    runs: tuple[tuple[str, Mark], ...]


@dataclass(frozen=True)
class Handout:
    title: str
    footer: str
    paragraphs: tuple[Paragraph, ...]


def handout(say: Wording, evidence: Evidence, student: str, cautions: Sequence[str] = ()) -> Handout:
    result, title = evidence.result, say("handout.title")
    checked = say("handout.checked", date=f"{evidence.checked.astimezone():%Y-%m-%d}")
    paragraphs = (
        *_plain(Role.CAPTION, f"{title} · {checked}"),
        *_plain(Role.TITLE, student),
        *_verdict(say, result, cautions),
        *_signals(say, result),
        *_questions(say),
        *_versions(say, evidence),
        *_essay(say, result),
        *_rewrite(say, result),
        *_reference(say, result),
    )
    return Handout(f"{title}: {student}", say("handout.footer"), paragraphs)


def _plain(role: Role, *texts: str) -> Iterable[Paragraph]:
    return (Paragraph(role, ((text, Mark.PLAIN),)) for text in texts if text)


def _verdict(say: Wording, result: Result, cautions: Sequence[str]) -> Iterator[Paragraph]:
    words = verdict_words(say, result)
    yield from _plain(Role.VERDICT, words.headline)
    yield from _plain(Role.BODY, *cautions, words.meaning, words.error_rate, say("report.not_proof"), words.next_step)
    yield from _plain(Role.CAPTION, *words.notes)


def _signals(say: Wording, result: Result) -> Iterator[Paragraph]:
    if result.readings:
        yield from _plain(Role.HEADING, say("result.signals"))
        for signal in Signal:
            words = signal_words(say, result, signal)
            unused = result.why_not_counted(result.judged(signal)) == "no_endpoint"
            yield from _plain(Role.LABEL, f"{words.name}: {say('handout.unused') if unused else words.effect}")
            yield from _plain(Role.CAPTION, say(f"signal_help.{signal}"))


def _questions(say: Wording) -> Iterator[Paragraph]:
    yield from _plain(Role.HEADING, say("handout.questions"))
    yield from _plain(Role.CAPTION, say("handout.questions_caption"))
    yield from _plain(Role.BODY, *(f"{n}. {say(f'handout_question.{key}')}" for n, key in enumerate(_QUESTIONS, 1)))


def _essay(say: Wording, result: Result) -> Iterator[Paragraph]:
    essay = result.essay
    marks = [*((span, Mark.FLAGGED) for span in result.highlights), *((span, Mark.MUTED) for span in essay.left_out)]
    caption = say("passages.flagged" if result.highlights else "passages.none")
    yield from _plain(Role.HEADING, say("essay.title"))
    yield from _plain(Role.CAPTION, f"{caption} {say('handout.grey')}" if essay.left_out else caption)
    yield Paragraph(Role.ESSAY, tuple(runs_of(essay.original, marks, Mark.PLAIN)))


def _rewrite(say: Wording, result: Result) -> Iterator[Paragraph]:
    if result.endpoint and (rewrites := rewrites_of(result)):
        yield from _plain(Role.HEADING, say("tab.rewrite"))
        yield from _plain(
            Role.CAPTION, f"{say('rewrite.caption', model=result.endpoint.model)} {say('handout.masked')}"
        )
        yield from (Paragraph(Role.BODY, tuple(word_diff(say, rewrite))) for rewrite in rewrites)


def _reference(say: Wording, result: Result) -> Iterator[Paragraph]:
    reading, endpoint = result.shown(Signal.REFERENCE), result.endpoint
    if not (isinstance(reading, Reference) and endpoint and (made := endpoint.generations) and made.reference):
        return
    yield from _plain(Role.HEADING, say("tab.reference"))
    yield from _plain(Role.CAPTION, say("reference.caption", model=endpoint.model))
    yield from _plain(Role.LABEL, say("reference.inferred" if made.assignment_inferred else "reference.given"))
    yield from _plain(Role.BODY, made.assignment or "")
    yield from _plain(Role.LABEL, say("reference.closest"))
    own, other = (f"{say('reference.essay')}: ", Mark.MUTED), (f"\u2028{say('reference.answer')}: ", Mark.MUTED)
    for pair in reading.closest:
        sentences = pair.essay.of(result.essay.original), pair.answer.of(made.reference)
        yield Paragraph(Role.BODY, (own, (sentences[0], Mark.PLAIN), other, (sentences[1], Mark.PLAIN)))


def _versions(say: Wording, evidence: Evidence) -> Iterator[Paragraph]:
    versions, endpoint, profile = evidence.versions, evidence.result.endpoint, evidence.result.profile
    parts = {
        say("app.name"): versions.app,
        **versions.models,
        say("handout.profile"): profile and f"{profile.name or say('profiles.standard')} ({versions.profile})",
        say("settings.service"): endpoint.model if endpoint else None,
    }
    yield from _plain(Role.HEADING, say("handout.versions"))
    yield from _plain(Role.CAPTION, " · ".join(f"{name} {version}" for name, version in parts.items() if version))

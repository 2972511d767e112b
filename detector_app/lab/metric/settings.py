"""Paper 2's experiment settings, drawn from the labelled corpus and split by prompt."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from detector_app.errors import AppError
from detector_app.lab.corpus import CURRENT_MODEL, Record, stable_hash
from detector_app.lab.edits import Consulted
from detector_app.lab.splits import HUMAN_SOURCES, TEST, source_of

_PARAPHRASER = "dipper"
_PARAPHRASED_TRAINING_SHARE = 0.5
_ENDPOINT_TEXTS = 50
"""Of each label."""


@dataclass(frozen=True)
class Sample:
    """So many prompts of a source, and at most so many texts of each kind on each. Embedding limits them."""

    source: str
    prompts: int
    people: int
    older: int
    current: int


# The corpus that is trained on, and those that are only tested on.
_OWN = {"en": Sample("en_gede", 200, 1, 2, 1), "ko": Sample("ko_katfish_essay", 11, 20, 16, 10)}
_OTHERS = {
    "en": (Sample("en_shijaku", 45, 1, 1, 1), Sample("en_ellipse", 20, 4, 0, 4)),
    "ko": (Sample("ko_aihub_essay", 20, 4, 0, 4),),
}


@dataclass(frozen=True)
class Trial:
    text: Record
    reference: Record


@dataclass(frozen=True)
class Setting:
    """The threshold is tuned on `validation`. Half of the trials in it and in `test` are people's."""

    name: str
    training: tuple[Record, ...]
    validation: tuple[Trial, ...]
    test: tuple[Trial, ...]
    other_corpus: bool = False


@dataclass(frozen=True)
class _Context:
    """The texts on one prompt. `older` are by the source's own models."""

    people: list[Record]
    older: list[Record]
    paraphrased: list[Record]
    current: list[Record]


def settings(records: Mapping[str, Record], language: str, calibrating: Set[str]) -> list[Setting]:
    """No network trains on the texts with the ids in `calibrating`, since a profile is measured on them."""
    usable = _usable(records, language)
    source = _OWN[language].source
    own = _contexts(usable, _OWN[language])
    part = len(own) // 5
    test, validation, training = own[:part], own[part : 2 * part], own[2 * part :]

    def texts(*kinds: Iterable[list[Record]]) -> tuple[Record, ...]:
        return tuple(record for kind in kinds for own in kind for record in own if record.id not in calibrating)

    plain = texts(c.people + c.older for c in training)
    found = [Setting(f"Same corpus: {source}", plain, _trials(validation, _older), _trials(test, _older))]
    if any(context.paraphrased for context in test):
        some = training[: round(len(training) * _PARAPHRASED_TRAINING_SHARE)]
        tuning = _trials(validation[::2], _older) + _trials(validation[1::2], _paraphrased)
        merged = plain + texts(c.paraphrased for c in some)
        found.append(Setting(f"Paraphrased: {source}", merged, tuning, _trials(test, _paraphrased)))
    everything = texts(c.people + c.older + c.current for c in training + test)
    seen = {context.people[0].group for context in own}
    unseen = [record for record in usable if record.group not in seen]
    for sample in _OTHERS[language]:
        kind, whose = (_older, "") if sample.older else (_current, ", current model")
        trials = _trials(validation, kind), _trials(_contexts(unseen, sample), kind, with_current=True)
        found.append(Setting(f"Another corpus: {sample.source}{whose}", everything, *trials, other_corpus=True))
    if not all(setting.validation and setting.test for setting in found):
        raise AppError("no_metric_corpus", ", ".join(s.source for s in (_OWN[language], *_OTHERS[language])))
    return found


def endpoint_trials(records: Mapping[str, Record], language: str, consulted: Mapping[str, Consulted]) -> list[Trial]:
    """People's and the current model's texts, each against the answer to the assignment that was inferred from it."""
    asked = [record for record in _usable(records, language) if record.id in consulted]
    people, written = [r for r in asked if r.label == "human"], [r for r in asked if r.generator == CURRENT_MODEL]
    return [
        Trial(record, Record(f"{record.id}/answer", consulted[record.id].answer, "llm", language))
        for pair in list(zip(people, written, strict=False))[:_ENDPOINT_TEXTS]
        for record in pair
    ]


def _usable(records: Mapping[str, Record], language: str) -> list[Record]:
    own = [record for record in records.values() if record.lang == language and not _kept_back(record, records)]
    return sorted(own, key=lambda record: (stable_hash(record.id), record.id))


def _kept_back(record: Record, records: Mapping[str, Record]) -> bool:
    """The final test's sources, their mirrors, and its tenth of the prompts."""
    source = source_of(records.get(record.mirror_of or "", record))
    return HUMAN_SOURCES.get(source, (None,))[0] == TEST or stable_hash(record.group or record.id) % 10 == 0


def _contexts(records: Sequence[Record], sample: Sample) -> list[_Context]:
    """Those that hold a triplet, in no telling order. Prompts that the current model answered are taken first."""
    by_group: defaultdict[str, _Context] = defaultdict(lambda: _Context([], [], [], []))
    for record in records:
        is_current = record.generator == CURRENT_MODEL
        if record.group and (is_current or source_of(record) == sample.source):
            context = by_group[record.group]
            pool, most = {
                ("human", None): (context.people, sample.people),
                ("llm", None): (context.current, sample.current) if is_current else (context.older, sample.older),
                ("llm", _PARAPHRASER): (context.paraphrased, 1),
            }.get((record.label, record.attack), ([], 0))
            if len(pool) < most:
                pool.append(record)
    whole = [group for group, c in by_group.items() if c.people and len(c.older + c.current) >= 2]
    chosen = sorted(whole, key=lambda group: (not by_group[group].current, stable_hash(group)))[: sample.prompts]
    return [by_group[group] for group in sorted(chosen, key=stable_hash)]


def _older(context: _Context) -> list[Record]:
    return context.older


def _paraphrased(context: _Context) -> list[Record]:
    return context.paraphrased


def _current(context: _Context) -> list[Record]:
    return context.current


def _trials(
    contexts: Sequence[_Context], kind: Callable[[_Context], list[Record]], with_current: bool = False
) -> tuple[Trial, ...]:
    def of(context: _Context) -> Iterator[Trial]:
        answers = context.older + (context.current if with_current or kind is _current else [])
        for person, written in zip(context.people, kind(context), strict=False):
            if reference := _reference(person, written, answers):
                yield from (Trial(person, reference), Trial(written, reference))

    return tuple(trial for context in contexts for trial in of(context))


def _reference(person: Record, written: Record, answers: Sequence[Record]) -> Record | None:
    """One for both texts. Where there is a choice: not the person's mirror, by another model, and plainly asked."""
    return min(
        (answer for answer in answers if answer.id != written.id),
        key=lambda answer: (
            answer.mirror_of == person.id,
            answer.generator == written.generator,
            answer.style not in (None, "plain"),
            stable_hash(written.id + answer.id),
        ),
        default=None,
    )

"""From one language's records to the texts that every method is run on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from detector_app.lab.corpus import Record
from detector_app.lab.edits import Consulted
from detector_app.lab.evaluation.cases import Case, Note, held_out
from detector_app.lab.evaluation.counterparts import recorded_references, recorded_rewrites
from detector_app.lab.evaluation.lengths import cut, length_auc
from detector_app.lab.evaluation.splitting import HELD_OUT_SHARE, Anchors, anchors_of, evenly, held_out_records
from detector_app.text.essay import Essay, prepare

LABELS = ("human", "llm")


@dataclass(frozen=True)
class Sampling:
    limit: int | None = None
    match_lengths: bool = False
    passages: int | None = None
    with_rewrites: bool = False
    """Whether to take only the texts that have a recorded rewrite."""
    consulted: Mapping[str, Consulted] = field(default_factory=dict)


@dataclass(frozen=True)
class Sample:
    """`notes` account for every record that is not among the cases."""

    language: str
    cases: Sequence[Case]
    notes: tuple[Note, ...]


def draw_sample(records: Sequence[Record], sampling: Sampling) -> Sample:
    """The split is made first, so that no option moves a text from one side to the other."""
    labelled = [record for record in records if record.label in LABELS]
    distinct = list({record.text: record for record in sorted(labelled, key=lambda r: r.label == "human")}.values())
    anchors = anchors_of(distinct)
    held = held_out_records(anchors)
    by_text = len({(record.label, record in held) for record in distinct}) < 2 * len(LABELS)
    if by_text:
        anchors = {record: record.id for record in distinct}
        held = held_out_records(anchors)
    rewrites = recorded_rewrites(distinct, sampling.consulted)
    wanted = {record: anchors[record] for record in (rewrites if sampling.with_rewrites else distinct)}
    chosen = _limited(wanted, held, sampling.limit)
    references = recorded_references(chosen, distinct, held)
    cases = [Case(r, anchors[r], r in held, _own_prose(r), rewrites.get(r, ()), references.get(r)) for r in chosen]
    if sampling.match_lengths or sampling.passages:
        cases = cut(cases, sampling.match_lengths, sampling.passages)
    dropped = {
        "other_labels": len(records) - len(labelled),
        "repeats": len(labelled) - len(distinct),
        "without_rewrite": len(distinct) - len(wanted),
        "over_limit": len(wanted) - len(chosen),
    }
    notes = [Note(code, {"count": count}) for code, count in dropped.items() if count]
    return Sample(records[0].lang, cases, (*_described(cases, by_text), *notes))


def _own_prose(record: Record) -> Essay:
    """Without what repeats the prompt, as when a teacher gives the assignment."""
    return prepare(record.essay.original, [record.prompt]) if record.prompt else record.essay


def _limited(anchors: Anchors, held: set[Record], limit: int | None) -> list[Record]:
    if not limit or len(anchors) <= limit:
        return sorted(anchors, key=lambda record: record.id)
    test = 2 * round(limit * HELD_OUT_SHARE / 2)
    return [
        record
        for side, count in ((False, limit - test), (True, test))
        for record in evenly({r: anchor for r, anchor in anchors.items() if (r in held) == side}, count)
    ]


def _described(cases: Sequence[Case], by_text: bool) -> Iterator[Note]:
    models = sum(case.is_llm for case in cases)
    yield Note("sample", {"people": len(cases) - models, "models": models, "held_out": len(held_out(cases))})
    if 0 < models < len(cases):
        if by_text:
            yield Note("split_by_text")
        yield Note("length_alone", {"auc": f"{length_auc(cases):.2f}"})

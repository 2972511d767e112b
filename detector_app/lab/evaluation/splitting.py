"""Paper 1's 80/20 split by anchor, and an even sample of each side."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from random import Random

from detector_app.lab.corpus import Record

SEED = 42
HELD_OUT_SHARE = 0.2

Anchors = Mapping[Record, str]


def anchors_of(records: Sequence[Record]) -> dict[Record, str]:
    """A text's group, or else its id. A mirror takes that of the text it mirrors."""
    by_id = {record.id: record for record in records}
    sources = {record: by_id.get(record.mirror_of or "", record) for record in records}
    return {record: source.group or source.id for record, source in sources.items()}


def held_out_records(anchors: Anchors) -> set[Record]:
    """Whole anchors, drawn apart for each mix of labels, so that both sides get their share of each label."""
    kinds: defaultdict[frozenset[str], list[list[Record]]] = defaultdict(list)
    for group in _shuffled_groups(anchors):
        kinds[_labels(group)].append(group)
    held: set[Record] = set()
    for groups in kinds.values():
        room = HELD_OUT_SHARE * sum(map(len, groups))
        for group in groups:
            if len(group) / 2 <= room:
                held.update(group)
                room -= len(group)
    return held


def evenly(anchors: Anchors, count: int) -> list[Record]:
    """At most `count` texts, half of each label, from as many anchors as can be. Anchors with both labels go first."""
    turns: dict[Record, tuple[int, int]] = {}
    for group in _shuffled_groups(anchors):
        taken: Counter[str] = Counter()
        for record in group:
            turns[record] = taken[record.label], -len(_labels(group))
            taken[record.label] += 1
    ordered = sorted(turns, key=turns.__getitem__)
    return [r for label in ("human", "llm") for r in [r for r in ordered if r.label == label][: count // 2]]


def _shuffled_groups(anchors: Anchors) -> list[list[Record]]:
    """The same in whatever order the files and their lines came."""
    by_anchor = defaultdict(list)
    for record in sorted(anchors, key=lambda record: (anchors[record], record.id, record.text)):
        by_anchor[anchors[record]].append(record)
    random = Random(SEED)
    return [random.sample(group, len(group)) for group in random.sample(list(by_anchor.values()), len(by_anchor))]


def _labels(group: Sequence[Record]) -> frozenset[str]:
    return frozenset(record.label for record in group)

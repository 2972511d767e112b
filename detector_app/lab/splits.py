"""Which texts train, which calibrate, and which are kept for the final test."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from detector_app.lab.corpus import CURRENT_MODEL, Record, stable_hash

LANGUAGES = ("ko", "en")
FOLDS = 4
TEST = FOLDS
"""The fold number of texts that no training, mining or calibration touches."""

# Source: its fold, and how many of its people's texts are used. Sources of one population share a fold.
HUMAN_SOURCES = {
    "ko_katfish_essay": (0, 180),
    "ko_aihub_essay": (0, 257),
    "ko_wikipedia": (0, 100),
    "ko_bookathon_teen": (1, 110),
    "ko_editorial": (1, 152),
    "ko_bookathon_blog": (2, 300),
    "ko_speech": (2, 150),
    "ko_bookathon_literary": (3, 200),
    "ko_thesis_abstract": (3, 144),
    "ko_news": (3, 100),
    "ko_woowa": (TEST, 320),
    "ko_learner_cau": (TEST, 242),
    "en_ellipse": (0, 300),
    "en_wsj_opinion": (0, 100),
    "en_biscope": (0, 100),
    "en_tocsin": (0, 80),
    "en_raidar": (0, 20),
    "en_asap": (1, 360),
    "en_micusp": (1, 160),
    "en_gede": (2, 250),
    "en_paulgraham": (2, 70),
    "en_imdb": (2, 120),
    "en_ada_continuation": (2, 150),
    "en_shijaku": (3, 126),
    "en_onestop": (3, 70),
    "en_admission": (3, 28),
    "en_apt_eval": (3, 150),
    "en_hippocorpus": (TEST, 160),
    "en_persuade": (TEST, 300),
}
# Source: how many of its other models' texts are used. The encoder's time is what limits these.
LLM_SOURCES = {
    "ko_katfish_essay": 590,
    "ko_arena_recent": 200,
    "ko_logickor": 150,
    "en_gede": 220,
    "en_argugpt": 120,
    "en_biscope": 240,
    "en_hart_humanized": 480,
    "en_shijaku": 40,
    "en_tocsin": 80,
}
_HUMANISED = "en_hart_humanized"
_MORE_HUMANISED = 160
_BASE_MODELS = ("gpt2", "babbage", "curie", "bloomz", "flan")


@dataclass(frozen=True)
class Item:
    """A text in use. `source` is that of the person's text, also for its mirror."""

    record: Record
    source: str
    fold: int
    truncated_partner: bool = False

    @property
    def is_llm(self) -> bool:
        return self.record.label == "llm"

    @property
    def is_current(self) -> bool:
        return self.is_llm and self.record.generator == CURRENT_MODEL


def source_of(record: Record) -> str:
    name = record.id.split("/")[0]
    if name == "ko_bookathon_essay":  # Three unrelated populations in one file.
        blog = (record.group or "").startswith("brunch")
        return "ko_bookathon_" + ("teen" if record.writer == "teen" else "blog" if blog else "literary")
    return next((stem for stem in ("ko_woowa", "en_asap") if name.startswith(stem)), name)


def select(records: dict[str, Record], language: str) -> list[Item]:
    """The texts in use, each with its fold. A mirror goes with the text it mirrors."""
    own = [record for record in records.values() if record.lang == language]
    mirrored = {record.mirror_of for record in own}
    by_source: dict[tuple[str, str], list[Record]] = defaultdict(list)
    items = []
    for record in sorted(own, key=lambda record: (stable_hash(record.id), record.id)):
        if record.generator == CURRENT_MODEL:
            items.append(_llm_item(record, records.get(record.mirror_of or "")))
        elif not any(name in (record.generator or "") for name in _BASE_MODELS):
            by_source[source_of(record), record.label].append(record)
    for source, (fold, count) in HUMAN_SOURCES.items():
        people = enumerate(by_source[source, "human"])
        items += [Item(record, source, fold) for i, record in people if i < count or record.id in mirrored]
    for source, count in LLM_SOURCES.items():
        items += [_llm_item(record, record) for record in by_source[source, "llm"][:count]]
    humanised = [r for r in by_source[_HUMANISED, "llm"][LLM_SOURCES[_HUMANISED] :] if is_humanised(r)]
    items += [_llm_item(record, record) for record in humanised[:_MORE_HUMANISED]]
    items += _spare_essays(humanised, items)
    return _without_repeats(item for item in items if item.record.essay.passages)


def _llm_item(record: Record, partner: Record | None) -> Item:
    """A tenth of the prompts are set aside. The rest are left out when the people they answer to are."""
    source = source_of(partner) if partner else "unpaired"
    digest = stable_hash(record.group or record.id)
    people = "en_biscope" if record.domain == "writing" else source  # Stories on the same site's prompts.
    fold = HUMAN_SOURCES[people][0] if people in HUMAN_SOURCES else digest // 10 % FOLDS
    return Item(record, source, TEST if digest % 10 == 0 else fold, bool(partner and partner.truncated))


def is_humanised(record: Record) -> bool:
    return (record.attack or "").startswith("humanizer")


def _spare_essays(humanised: list[Record], items: list[Item]) -> list[Item]:
    """A tenth is too few to measure on, so the test also gets the essays of which no version is in use."""
    used = {item.record.group for item in items}
    return [Item(r, _HUMANISED, TEST) for r in humanised if r.domain == "essay" and r.group not in used]


def _without_repeats(items: Iterable[Item]) -> list[Item]:
    """Some sources share texts. Of those, the test keeps its own."""
    unique: dict[tuple[str, str], Item] = {}
    for item in sorted(items, key=lambda item: item.fold != TEST):
        unique.setdefault((item.record.label, item.record.essay.normalised.text[:200]), item)
    return list(unique.values())

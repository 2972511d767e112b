"""Every signal's value for the development texts, through the same functions as a check."""

from collections import defaultdict
from dataclasses import dataclass, replace

from detector_app.cancel import CancelToken
from detector_app.lab.cache import CachedModels, each
from detector_app.lab.corpus import Record, stable_hash
from detector_app.lab.dataset import Dataset
from detector_app.lab.splits import Item
from detector_app.paths import resource
from detector_app.signals import cohesiveness, reference, regeneration
from detector_app.signals.base import Measurement, Reading
from detector_app.signals.metric import winning_metric
from detector_app.signals.regeneration import Regeneration
from detector_app.signals.style import Style

_MEASURED_SHARE = 5
"""Cohesiveness is slow and weighs little, so it is measured on one text in this many, and on the consulted ones."""


@dataclass(frozen=True)
class Keys:
    style: str
    cohesiveness: str
    regeneration: str
    given: str
    inferred: str


@dataclass(frozen=True)
class Observation:
    """`style` is from a head that was trained without this text's fold."""

    item: Item
    style: Style
    values: dict[str, float]
    similarity: float | None


def observe(
    dataset: Dataset, styles: list[Style], style_key: str, models: CachedModels
) -> tuple[list[Observation], Keys]:
    """The left-out `styles` stand for the head with `style_key`. The scorer is the one that everyone has."""
    scorer, embedder = models.scorers(dataset.language)[-1], models.embedder(dataset.language)
    metric = winning_metric(resource(), dataset.language, embedder)
    answers: dict[str | None, list[Record]] = defaultdict(list)
    for item in dataset.development:
        if item.is_llm and not item.record.attack:
            answers[item.record.group].append(item.record)
    cancel = CancelToken()

    def observation(pair: tuple[Item, Style]) -> Observation:
        item, style = pair[0], replace(pair[1], key=style_key)
        record, similarity = item.record, None
        readings: list[Reading] = [style]
        consulted = dataset.consulted.get(record.id)
        if consulted or stable_hash(record.id) % _MEASURED_SHARE == 0:
            readings.append(cohesiveness.measure(record.essay, scorer, cancel))
        if consulted:
            regenerated = regeneration.measure([consulted.rewrite(record)], scorer, cancel)
            similarity = regenerated.mean.first if isinstance(regenerated, Regeneration) else None
            given = _same_prompt_answer(record, answers[record.group])
            readings += [
                regenerated,
                reference.measure(record.essay, consulted.answer, True, embedder, cancel, metric),
                reference.measure(record.essay, given, False, embedder, cancel, metric),
            ]
        return Observation(item, style, {r.key: r.value for r in readings if isinstance(r, Measurement)}, similarity)

    keys = Keys(
        style_key,
        cohesiveness.key(scorer),
        regeneration.key(scorer),
        reference.key(embedder, inferred=False, metric=metric),
        reference.key(embedder, inferred=True, metric=metric),
    )
    return list(each("signals", observation, list(zip(dataset.development, styles, strict=True)))), keys


def _same_prompt_answer(record: Record, answers: list[Record]) -> str | None:
    """Another model-written text on the same prompt, never the text's own mirror; plainly asked if possible."""
    others = [answer for answer in answers if record.id not in (answer.id, answer.mirror_of)]
    ranked = sorted(others, key=lambda other: (other.style not in (None, "plain"), stable_hash(record.id + other.id)))
    return ranked[0].text if ranked and record.prompt else None

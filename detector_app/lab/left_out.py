"""Measurements on the development texts, each scored by a head that was trained without it.

They use the style signal alone, under the profile's thresholds for it, except where they say otherwise.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from sklearn.metrics import roc_auc_score

from detector_app.cancel import CancelToken
from detector_app.lab.cache import CachedModels
from detector_app.lab.calibration import fit_terms
from detector_app.lab.corpus import stable_hash
from detector_app.lab.dataset import Dataset
from detector_app.lab.examples import Examples
from detector_app.lab.fitting import FAMILIES, family_of, fit_head
from detector_app.lab.observations import Keys, Observation
from detector_app.lab.splits import FOLDS, Item
from detector_app.lab.tables import VERDICT_COLUMNS, Judged, line, rate, table, verdict_lines
from detector_app.lab.training import Training, cross_train
from detector_app.signals import style
from detector_app.signals.style import Style
from detector_app.verdict.decide import Outcome, decide, score
from detector_app.verdict.profile import Profile

_MAKERS = {
    "OpenAI": ("gpt", "o1-", "o3-", "o4-"),
    "Anthropic": ("claude",),
    "Google": ("gemini", "gemma"),
    "Meta": ("llama",),
    "Alibaba": ("qwen",),
    "Upstage": ("solar",),
}
_FEWEST_OF_A_MAKER = 25
_KATFISH, _KATFISH_TRAINED = "ko_katfish_essay", "gpt-4o-2024-05-13"


def _judged(profile: Profile, items: Sequence[Item], styles: Sequence[Style]) -> Judged:
    key = next(iter(profile.fusions[0].terms))
    return [
        (item, decide(profile, item.record.essay.length, [replace(measured, key=key)]))
        for item, measured in zip(items, styles, strict=True)
        if item.record.essay.length >= profile.min_length
    ]


def by_writer(profile: Profile, training: Training) -> Iterator[str]:
    """These people's scores set the thresholds, so their rates show the spread between writers and prove no bound."""

    def person(name: Callable[[Item], str]) -> Callable[[Item], str | None]:
        return lambda item: name(item) if item.record.label == "human" else None

    judged = _judged(profile, training.examples.items, training.left_out_styles())
    names = (
        person(lambda item: f"`{item.source}`"),
        person(lambda item: f"Writer: {item.record.writer or 'not stated'}"),
        lambda item: "People, corrected by a model" if item.record.label == "polished" else None,
        lambda item: f"Models: {family_of(item)}" if item.is_llm else None,
    )
    yield from table("Sources left out in turn", VERDICT_COLUMNS, (r for n in names for r in verdict_lines(judged, n)))


def _maker(item: Item) -> str | None:
    generator = (item.record.generator or "").lower() if item.is_llm else ""
    return next((maker for maker, marks in _MAKERS.items() if any(mark in generator for mark in marks)), None)


def by_maker(profile: Profile, training: Training) -> Iterator[str]:
    examples = training.examples

    def without(maker: str) -> Iterator[str]:
        own = [i for i, item in enumerate(examples.items) if _maker(item) == maker and family_of(item) == "other"]
        if len(own) >= _FEWEST_OF_A_MAKER:
            head = training.head(lambda item: _maker(item) != maker)
            styles = [examples.style(head, index) for index in own]
            yield from verdict_lines(_judged(profile, [examples.items[index] for index in own], styles), _maker)

    yield from table("Makers left out in turn", VERDICT_COLUMNS, (row for maker in _MAKERS for row in without(maker)))


def katfish(examples: Examples) -> Iterator[str]:
    """Trained on its people and GPT-4o alone, with a quarter of its prompts left out at a time."""
    own = {i: item for i, item in enumerate(examples.items) if item.record.id.rpartition("/")[0] == _KATFISH}
    prompts = sorted({item.record.group or "" for item in own.values()})
    scores: dict[int, float] = {}
    for part in range(FOLDS if own else 0):
        unseen = prompts[part::FOLDS]
        seen = {item.record.id for item in own.values() if item.record.group not in unseen}
        trained = {item.record.id for item in own.values() if item.record.generator in (None, _KATFISH_TRAINED)} & seen
        head = fit_head(examples, lambda item: item.record.id in trained)  # noqa: B023
        column = FAMILIES[examples.language].index("other")
        scores |= {i: examples.scores(head, i)[:, column].mean() for i in own if own[i].record.id not in seen}
    aucs = {}
    for model in sorted({item.record.generator or _KATFISH_TRAINED for item in own.values()} - {_KATFISH_TRAINED}):
        used = [i for i, item in own.items() if item.record.generator in (None, model)]
        labels = [own[i].is_llm for i in used]
        aucs[model] = (f"{sum(labels)} and {len(used) - sum(labels)}", roc_auc_score(labels, [scores[i] for i in used]))
    if aucs:
        lines = [line(model, counts, f"{auc:.4f}") for model, (counts, auc) in aucs.items()]
        mean = line("Mean", "", f"{fmean(auc for _, auc in aucs.values()):.4f}")
        yield from table("KatFish", ("Unseen model", "Its texts and people's", "AUC"), [*lines, mean])


def carry_over(profile: Profile, training: Training, dataset: Dataset, models: CachedModels) -> Iterator[str]:
    """Thresholds come from the fold heads. Do unseen people score as low under the shipped one?"""
    people = [item for item in dataset.test if item.record.label == "human"]
    heads = {"Shipped": training.head()} | {f"Without fold {n}": h for n, h in enumerate(training.left_out_heads())}
    encoder, lines = models.encoder(), []
    for name, head in heads.items():
        styles = [style.measure(i.record.essay, encoder, head, CancelToken(), lambda *_: None) for i in people]
        flagged = rate([verdict.outcome == Outcome.LIKELY_AI for _, verdict in _judged(profile, people, styles)])
        lines.append(line(name, *(f"{q:.2f}" for q in np.quantile([s.value for s in styles], (0.5, 0.99))), flagged))
    yield from table("The test's people under each head", ("Head", "Median", "99th percentile", "`likely_ai`"), lines)


def _separation(name: str, is_llm: Sequence[bool], scores: Sequence[float]) -> str:
    labels, values = np.array(is_llm), np.array(scores)
    caught = values[labels] > np.quantile(values[~labels], 0.99)
    return line(name, f"{roc_auc_score(labels, values):.3f}", rate(caught.tolist()))


_SEPARATION_COLUMNS = ("Score", "AUC", "Caught at 1% false alarms")


def parts_of_the_head(training: Training) -> Iterator[str]:
    examples, lines = training.examples, []
    used = [i for i, item in enumerate(examples.items) if item.record.label == "human" or item.is_current]
    for name, share in (("Frozen encoder", 0.0), ("Character n-grams", 1.0), ("Both", None)):
        styles = (training if share is None else cross_train(examples, share)).left_out_styles()
        lines.append(_separation(name, [examples.items[i].is_llm for i in used], [styles[i].value for i in used]))
    yield from table("Parts of the style head, on current-model texts", _SEPARATION_COLUMNS, lines)


def endpoint_gain(observations: Sequence[Observation], keys: Keys) -> Iterator[str]:
    """On the texts that have the endpoint's signals, with weights fitted on other prompts."""

    def part(observation: Observation) -> int:
        record = observation.item.record
        return stable_hash(record.group or record.id) % FOLDS

    def fused(name: str, needed: list[str], used: list[str]) -> str:
        having = [o for o in observations if o.values.keys() >= set(needed)]
        others = [[o for o in having if part(o) != aside] for aside in range(FOLDS)]
        terms = [fit_terms(rest, used) for rest in others]
        scores = [score(terms[part(o)], o.values) for o in having]
        return _separation(name, [o.item.is_llm for o in having], scores)

    def alone(name: str, key: str, sign: int) -> str:
        having = [o for o in observations if o.values.keys() >= {key, keys.regeneration}]
        return _separation(name, [o.item.is_llm for o in having], [sign * o.values[key] for o in having])

    local = [keys.style, keys.cohesiveness]
    lines = [alone("Cohesiveness alone", keys.cohesiveness, 1), alone("Regeneration alone", keys.regeneration, 1)]
    for how, key in (("given", keys.given), ("inferred", keys.inferred)):
        every = [*local, keys.regeneration, key]
        lines += [
            alone(f"Assignment {how}: reference alone", key, -1),
            fused(f"Assignment {how}: local signals", every, local),
            fused(f"Assignment {how}: all four", every, every),
        ]
    yield from table("What each signal adds", _SEPARATION_COLUMNS, lines)

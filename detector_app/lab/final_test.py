"""Measures the shipped engine on the texts that were set aside."""

from collections.abc import Callable, Iterator, Sequence

from detector_app.engine.check import Engine, Request
from detector_app.engine.result import Result
from detector_app.lab.cache import each
from detector_app.lab.dataset import Dataset
from detector_app.lab.fitting import family_of
from detector_app.lab.reformat import REFORMATS
from detector_app.lab.splits import Item, is_humanised
from detector_app.lab.tables import VERDICT_COLUMNS, Judged, line, mean_with_interval, rate, table, verdict_lines
from detector_app.text.segments import sentences
from detector_app.verdict.decide import Outcome
from detector_app.verdict.thresholds import band_edges

_REFORMATTED = 40


def _check(engine: Engine, texts: Sequence[str]) -> list[Result]:
    return list(each("checks", lambda text: engine.check(Request(text)), texts))


def judge(engine: Engine, items: Sequence[Item]) -> Judged:
    results = _check(engine, [item.record.essay.original for item in items])
    return [(item, result.verdict) for item, result in zip(items, results, strict=True)]


def final_test(engine: Engine, dataset: Dataset) -> Iterator[str]:
    judged = judge(engine, dataset.test)
    people = [pair for pair in judged if pair[0].record.label == "human"]
    current = [pair for pair in judged if pair[0].is_current]
    groups: list[tuple[Judged, Callable[[Item], str | None]]] = [
        (people, lambda item: "People"),
        (people, lambda item: f"People, `{item.source}`"),
        (people, _length_band),
        (judged, lambda item: "People, corrected by a model" if item.record.label == "polished" else None),
        (current, lambda item: "Current model"),
        (current, lambda item: f"Current model, {item.record.style}"),
        (current, lambda item: None if item.record.mirror_of else "Current model, school assignments"),
        (judged, _other_models),
    ]
    yield from table("Final test", VERDICT_COLUMNS, (row for group in groups for row in verdict_lines(*group)))
    lines = [*_halves(engine, dataset), *_reformatted(engine, people[:_REFORMATTED], current[:_REFORMATTED])]
    yield from table("Mixed and altered essays", ("Measure", "Result"), lines)


def _length_band(item: Item) -> str:
    essay = item.record.essay
    return f"People, length from {max(e for e in band_edges(essay.language) if e <= essay.length):4}"


def _other_models(item: Item) -> str | None:
    if is_humanised(item.record) and item.record.domain == "essay":
        return "Essays after a commercial humaniser"
    return "Other models" if family_of(item) == "other" else None


def _opening(text: str, length: int) -> str:
    """Whole sentences, as near to `length` characters as may be."""
    return text[: min((span.end for span in sentences(text)), key=lambda end: abs(end - length))]


def _halves(engine: Engine, dataset: Dataset) -> Iterator[str]:
    """A person's text and its mirror, cut to one length and joined, each first in turn."""
    people = {item.record.id: item.record for item in dataset.test}
    pairs = [(people[item.record.mirror_of], item.record) for item in dataset.test if item.record.mirror_of in people]
    texts, model_parts = [], []
    for number, pair in enumerate(pairs):
        wholes = [record.essay.normalised.text for record in pair]
        human, model = (_opening(text, min(map(len, wholes))) for text in wholes)
        texts.append(f"{human} {model}" if number % 2 else f"{model} {human}")
        model_parts.append(range(len(human) + 1, len(texts[-1])) if number % 2 else range(len(model)))
    results, covered, wrongly = _check(engine, texts), [], []
    for text, part, result in zip(texts, model_parts, results, strict=True):
        flagged = {at for span, flag in result.passages if flag for at in range(span.start, span.end)}
        covered.append(len(flagged.intersection(part)) / len(part))
        wrongly.append(len(flagged.difference(part)) / (len(text) - len(part)))
    yield line("Half and half: `likely_ai`", rate([r.verdict.outcome == Outcome.LIKELY_AI for r in results]))
    for whose, shares in (("model's", covered), ("person's", wrongly)):
        yield line(f"Half and half: share of the {whose} half flagged", mean_with_interval(shares))


def _reformatted(engine: Engine, people: Judged, current: Judged) -> Iterator[str]:
    def outcomes(judged: Judged, change: Callable[[str], str]) -> list[Outcome]:
        return [r.verdict.outcome for r in _check(engine, [change(item.record.essay.original) for item, _ in judged])]

    both = [*people, *current]
    for name, change in REFORMATS.items():
        same = [outcome == verdict.outcome for outcome, (_, verdict) in zip(outcomes(both, change), both, strict=True)]
        yield line(f"Same verdict after {name}", rate(same))
    flagged = [pair for pair in current if pair[1].outcome == Outcome.LIKELY_AI]
    after = outcomes(flagged, lambda text: text.replace(",", ""))
    yield line("Still `likely_ai` without commas", rate([outcome == Outcome.LIKELY_AI for outcome in after]))

"""Runs the methods, and takes their figures on the held-out texts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from detector_app.errors import AppError
from detector_app.lab.evaluation import baselines, paper_one, paper_two, verdicts
from detector_app.lab.evaluation.cases import Scored, arrays, held_out
from detector_app.lab.evaluation.measures import Measures, Tools
from detector_app.lab.evaluation.names import ONE_PASS
from detector_app.lab.evaluation.sample import Sample
from detector_app.verdict.ensemble import Labels, Scores, f1_score, roc_auc

METHODS: dict[str, Callable[[Measures], Scored]] = {
    "tocsin": paper_one.tocsin,
    "simllm": paper_one.simllm,
    "weighted-sweep": partial(paper_one.ensemble, "weighted", "sweep"),
    "weighted-kde": partial(paper_one.ensemble, "weighted", "kde"),
    "sigmoid-sweep": partial(paper_one.ensemble, "sigmoid", "sweep"),
    "sigmoid-kde": partial(paper_one.ensemble, "sigmoid", "kde"),
    "mpnet": paper_two.mpnet,
    "metric-fulltext": partial(paper_two.metric, "fulltext"),
    "metric-sentence": partial(paper_two.metric, "sentence"),
    "verdict": verdicts.verdict,
    **{name: partial(baselines.one_pass, name) for name in ONE_PASS},
    "detectgpt": baselines.detectgpt,
    "roberta": baselines.roberta,
}


@dataclass(frozen=True)
class Figures:
    auc: float
    f1: float
    accuracy: float
    catches_at_1_percent: float
    seconds_per_text: float
    tuned_on: int
    tested_on: int
    left_out: int


@dataclass(frozen=True)
class Evaluated:
    method: str
    scored: Scored
    figures: Figures


@dataclass(frozen=True)
class NotRun:
    method: str
    reason: AppError


def catches(scores: Scores, is_llm: Labels, false_alarms: float = 0.01) -> float:
    """The share of models' texts above the lowest threshold that flags no more than that share of people's."""
    people = np.sort(scores[~is_llm])
    return float((scores[is_llm] > people[-1 - int(false_alarms * len(people))]).mean())


def figures_of(scored: Scored, sample: Sample) -> Figures:
    scores, is_llm = arrays(scored.scores, held_out(scored.scores))
    flagged, used = scores > scored.threshold, len({*scored.scores, *scored.trained_on})
    return Figures(
        roc_auc(scores, is_llm),
        f1_score(flagged, is_llm),
        float((flagged == is_llm).mean()),
        catches(scores, is_llm),
        scored.seconds,
        tuned_on=used - len(scores),
        tested_on=len(scores),
        left_out=len(sample.cases) - used,
    )


def evaluate(sample: Sample, methods: Iterable[str], tools: Tools) -> Iterator[Evaluated | NotRun]:
    measures = Measures(sample, tools)
    for method in methods:
        try:
            scored = METHODS[method](measures)
        except AppError as error:
            yield NotRun(method, error)
        except ModuleNotFoundError as error:  # The installers leave PyTorch out.
            yield NotRun(method, AppError("needs_source_install", error.name or ""))
        else:
            yield Evaluated(method, scored, figures_of(scored, sample))

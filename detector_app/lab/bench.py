"""Times a check beside the original TOCSIN, in one run, and measures what the speed costs the drops."""

import time
from collections.abc import Callable, Iterator
from statistics import median

import numpy as np
from scipy.stats import spearmanr

from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine, Request
from detector_app.errors import AppError
from detector_app.lab.originals import in_full_precision, one_at_a_time, original_tocsin
from detector_app.models.inference import Scorer
from detector_app.models.registry import BART
from detector_app.signals.cohesiveness import every_drop
from detector_app.text.essay import Essay, prepare

_RUNS = 3


def bench(engine: Engine, text: str, with_agreement: bool) -> Iterator[str]:
    essay = prepare(text)
    if not essay.passages:
        raise AppError("no_text")
    scorer = engine.models.scorers(essay.language)[0]
    yield f"{len(text.split())} words, {essay.language}, scorer {scorer.spec.name}"
    ours = {
        "verdict": _seconds(lambda: engine.check(Request(text))),
        "every drop": _seconds(lambda: _drops(essay, scorer)),
    }
    if scorer.spec is BART:  # The original has no other.
        tocsin = original_tocsin()
        original = _seconds(lambda: tocsin(text))
        yield f"original TOCSIN: {original:.2f} s"
        yield from (f"{name}: {took:.2f} s, {original / took:.1f} times as fast" for name, took in ours.items())
    else:
        yield from (f"{name}: {took:.2f} s" for name, took in ours.items())
    if with_agreement:
        yield from _agreement(essay, scorer)


def _agreement(essay: Essay, scorer: Scorer) -> Iterator[str]:
    ours, exact = _drops(essay, scorer), in_full_precision(scorer)
    yield f"rank correlation with the same method in fp32: {spearmanr(ours, _drops(essay, exact)).statistic:.3f}"
    singly = np.concatenate([one_at_a_time(exact, passage.text) for passage in essay.passages])
    yield f"rank correlation with deleting one word at a time: {spearmanr(ours, singly).statistic:.3f}"


def _drops(essay: Essay, scorer: Scorer) -> list[float]:
    return [word.drop for word in every_drop(essay, scorer, CancelToken(), lambda done, total: None).words]


def _seconds(work: Callable[[], object]) -> float:
    """The median of several runs, after one that loads the models."""
    times = []
    for _ in range(_RUNS + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times[1:])

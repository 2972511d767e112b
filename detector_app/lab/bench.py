"""Times a check beside the original TOCSIN, in one run."""

import time
from collections.abc import Callable
from random import Random
from statistics import median

from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine, Request
from detector_app.models.registry import BART
from detector_app.signals.cohesiveness import every_drop
from detector_app.text.essay import prepare

_COPIES, _BLANKED, _RUNS = 10, 0.015, 3


def _original_tocsin(text: str) -> Callable[[], float]:
    """Ma and Wang's cohesiveness in PyTorch fp32: minus the mean BARTScore of the text given ten thinned copies."""
    import torch
    from transformers import AutoTokenizer, BartForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(BART.repository, revision=BART.revision)
    model = BartForConditionalGeneration.from_pretrained(BART.repository, revision=BART.revision).eval()

    def cohesiveness() -> float:
        random, words, copies = Random(0), text.split(), []
        for _ in range(_COPIES):
            blanked = set(random.sample(range(len(words)), int(len(words) * _BLANKED)))
            copies.append(" ".join("" if i in blanked else word for i, word in enumerate(words)))
        options = {"return_tensors": "pt", "padding": True, "truncation": True, "max_length": 1024}
        labels = tokenizer([text] * _COPIES, **options).input_ids
        with torch.no_grad():
            return float(model(**tokenizer(copies, **options), labels=labels).loss)

    return cohesiveness


def _seconds(work: Callable[[], object]) -> float:
    """The median of several runs, after one that loads the models."""
    times = []
    for _ in range(_RUNS + 1):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return median(times[1:])


def bench(engine: Engine, text: str) -> list[str]:
    essay = prepare(text)
    scorer = engine.models.scorers(essay.language)[0]
    ours = {
        "verdict": _seconds(lambda: engine.check(Request(text))),
        "every drop": _seconds(lambda: every_drop(essay, scorer, CancelToken(), lambda done, total: None)),
    }
    lines = [f"{len(text.split())} words, {essay.language}, scorer {scorer.spec.name}"]
    if essay.language != "en":  # The original has no scorer for it.
        return lines + [f"{name}: {seconds:.2f} s" for name, seconds in ours.items()]
    original = _seconds(_original_tocsin(text))
    lines.append(f"original TOCSIN: {original:.2f} s")
    return lines + [
        f"{name}: {seconds:.2f} s, {original / seconds:.1f} times as fast" for name, seconds in ours.items()
    ]

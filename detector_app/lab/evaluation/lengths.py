"""Cuts texts so that their length, their headers and their endings do not give the label away."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from detector_app.lab.evaluation.cases import Case, arrays
from detector_app.signals.reference import sentences_of
from detector_app.text.essay import prepare
from detector_app.text.segments import PASSAGE_SIZE, size
from detector_app.verdict.ensemble import roc_auc

_FEWEST_TO_TRIM = 4


def length_auc(cases: Sequence[Case]) -> float:
    """How well length alone tells the labels apart, either way round. 0.5 is not at all."""
    auc = roc_auc(*arrays({case: size(case.prose) for case in cases}, cases))
    return max(auc, 1 - auc)


def cut(cases: Sequence[Case], match: bool, passages: int | None) -> list[Case]:
    """Each text becomes whole sentences from its middle.

    With `match` it is no longer than the other label's text of the same rank in length.
    """
    inner = {case: _inner_sentences(case) for case in cases if case.essay.passages}
    sizes = {case: float(sum(map(size, sentences))) for case, sentences in inner.items()}
    wanted = _matched(sizes) if match else sizes
    most = passages * PASSAGE_SIZE if passages else np.inf
    texts = {case: _middle(sentences, min(wanted[case], most)) for case, sentences in inner.items()}
    return [replace(case, essay=prepare(texts[case])) if case in texts else case for case in cases]


def _inner_sentences(case: Case) -> list[str]:
    sentences = sentences_of(case.essay)[0]
    return sentences[1:-1] if len(sentences) >= _FEWEST_TO_TRIM else sentences


def _matched(sizes: dict[Case, float]) -> dict[Case, float]:
    people, models = (sorted((c for c in sizes if c.is_llm == llm), key=sizes.__getitem__) for llm in (False, True))
    return {
        case: min(sizes[case], sizes[others[rank * len(others) // len(own)]] if others else np.inf)
        for own, others in ((people, models), (models, people))
        for rank, case in enumerate(own)
    }


def _middle(sentences: Sequence[str], wanted: float) -> str:
    edges = np.cumsum([0, *map(size, sentences)])
    start = int(np.abs(edges[:-1] - (edges[-1] - wanted) / 2).argmin())
    count = 1 + int(np.abs(edges[start + 1 :] - edges[start] - wanted).argmin())
    return " ".join(sentences[start : start + count])

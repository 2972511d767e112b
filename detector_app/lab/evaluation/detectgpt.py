"""DetectGPT: a model's text loses more likelihood than a person's when T5 rewords bits of it."""

import re
from collections.abc import Sequence
from random import Random
from statistics import fmean, stdev

import torch
from transformers import AutoModelForSeq2SeqLM

from detector_app.lab.corpus import stable_hash
from detector_app.lab.evaluation.language_model import LanguageModel
from detector_app.lab.evaluation.pretrained import T5, load_pretrained
from detector_app.text.segments import words

WORDS_READ = 60
PERTURBATIONS = 8
_MASKED_SHARE = 0.15
_SPAN = 2
_TOKENS_PER_FILL = 6
_SENTINEL = re.compile(r"<extra_id_(\d+)>")


def perturbation_discrepancy(original: float, perturbed: Sequence[float]) -> float:
    """Of mean log-probabilities, normalised by their spread."""
    return (original - fmean(perturbed)) / (stdev(perturbed) or 1)


class DetectGpt:
    def __init__(self, scorer: LanguageModel) -> None:
        self._scorer = scorer
        self._tokenizer, self._model = load_pretrained(AutoModelForSeq2SeqLM, T5)

    def score(self, text: str) -> float:
        opening = [span.of(text).replace("<", "‹") for span in words(text)[:WORDS_READ]]
        perturbed = [self._scorer.likelihood(one) for one in self.perturbations(opening)]
        return perturbation_discrepancy(self._scorer.likelihood(" ".join(opening)), perturbed)

    @torch.inference_mode()
    def perturbations(self, opening: Sequence[str]) -> list[str]:
        """Seeded by the wording. A span that T5 does not fill stays as it was."""
        seed = stable_hash(" ".join(opening))
        random, count = Random(seed), max(1, round(len(opening) * _MASKED_SHARE / _SPAN))
        places = range(0, len(opening), _SPAN + 1)  # A word stays between any two spans.
        starts = [sorted(random.sample(places, count)) for _ in range(PERTURBATIONS)]
        sentinels = {number: f"<extra_id_{number}>" for number in range(count)}
        masked = self._tokenizer(
            [_filled(opening, own, sentinels) for own in starts], return_tensors="pt", padding=True
        )
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            output = self._model.generate(**masked, do_sample=True, max_new_tokens=_TOKENS_PER_FILL * count + 2)
        replies = self._tokenizer.batch_decode(output)
        return [_filled(opening, own, _fills(reply)) for own, reply in zip(starts, replies, strict=True)]


def _fills(reply: str) -> dict[int, str]:
    """Those that the next sentinel closes."""
    parts = _SENTINEL.split(re.sub("<pad>|<unk>|</s>", "", reply))[1:-2]
    return {int(number): fill.strip() for number, fill in zip(parts[::2], parts[1::2], strict=True) if fill.strip()}


def _filled(opening: Sequence[str], starts: Sequence[int], fills: dict[int, str]) -> str:
    changed = list(opening)
    for number, start in reversed(list(enumerate(starts))):
        if number in fills:
            changed[start : start + _SPAN] = [fills[number]]
    return " ".join(changed)

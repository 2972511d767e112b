"""Paper 2's supervised baseline: a fine-tuned RoBERTa."""

from collections.abc import Sequence
from random import Random

import torch
from torch import Tensor
from transformers import AutoModelForSequenceClassification

from detector_app.lab.evaluation.pretrained import load_pretrained, token_ids
from detector_app.lab.evaluation.splitting import SEED

TOKENS_READ = 128
_STEPS = 40
_LEARNING_RATE = 5e-5
_PAIRS_PER_STEP = 2

MOST_TEXTS = 2 * _PAIRS_PER_STEP * _STEPS


class Classifier:
    """The upper half of the layers is trained, which is what two cores can do in minutes."""

    def __init__(self, name: str) -> None:
        with torch.random.fork_rng():
            torch.manual_seed(SEED)
            self._tokenizer, self._model = load_pretrained(AutoModelForSequenceClassification, name)
        body = self._model.base_model
        for part in (body.embeddings, *body.encoder.layer[: len(body.encoder.layer) // 2]):
            part.requires_grad_(False)

    def train(self, people: Sequence[str], models: Sequence[str]) -> None:
        """Each step has as many texts of one label as of the other."""
        count = min(_STEPS, 2 * max(len(people), len(models))) * _PAIRS_PER_STEP
        drawn = [(Random(SEED).sample(texts, len(texts)) * count)[:count] for texts in (people, models)]
        optimiser = torch.optim.AdamW(
            [p for p in self._model.parameters() if p.requires_grad], _LEARNING_RATE, fused=True
        )
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, count // _PAIRS_PER_STEP)
        labels = torch.tensor([0, 1]).repeat_interleave(_PAIRS_PER_STEP)
        for start in range(0, count, _PAIRS_PER_STEP):
            batch = [text for texts in drawn for text in texts[start : start + _PAIRS_PER_STEP]]
            optimiser.zero_grad()
            torch.autograd.backward(torch.nn.functional.cross_entropy(self._logits(batch), labels))
            optimiser.step()
            schedule.step()

    @torch.inference_mode()
    def score(self, text: str) -> float:
        """The log-odds that a model wrote it."""
        person, model = self._logits([text])[0]
        return float(model - person)

    def _logits(self, texts: Sequence[str]) -> Tensor:
        first, last = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        ids = [[first, *token_ids(self._tokenizer, text)[:TOKENS_READ], last] for text in texts]
        logits: Tensor = self._model(**self._tokenizer.pad({"input_ids": ids}, return_tensors="pt")).logits
        return logits

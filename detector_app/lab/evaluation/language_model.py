"""The zero-shot baselines that need one pass of a causal language model."""

from dataclasses import dataclass

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from detector_app.errors import AppError
from detector_app.lab.evaluation.pretrained import load_pretrained, token_ids

TOKENS_READ = 200


@dataclass(frozen=True)
class Predictions:
    """For each token: its log-probability and log-rank, and the mean and variance of those it was drawn among."""

    log_probability: Tensor
    log_rank: Tensor
    expected: Tensor
    variance: Tensor


def likelihood(tokens: Predictions) -> float:
    return float(tokens.log_probability.mean())


def logrank(tokens: Predictions) -> float:
    return -float(tokens.log_rank.mean())


def entropy(tokens: Predictions) -> float:
    """Negated: a model is surer of what comes next in a model's text."""
    return float(tokens.expected.mean())


def lrr(tokens: Predictions) -> float:
    """DetectLLM's ratio of log-likelihood to log-rank."""
    return float(-tokens.log_probability.sum() / tokens.log_rank.sum().clamp(min=1e-6))


def fast_detectgpt(tokens: Predictions) -> float:
    """The conditional probability curvature in its analytic form, with one model to sample and to score."""
    return float((tokens.log_probability - tokens.expected).sum() / tokens.variance.sum().clamp(min=1e-6).sqrt())


STATISTICS = {
    "likelihood": likelihood,
    "logrank": logrank,
    "entropy": entropy,
    "lrr": lrr,
    "fast-detectgpt": fast_detectgpt,
}


class LanguageModel:
    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = load_pretrained(AutoModelForCausalLM, name)
        if not getattr(self._model.config, "is_decoder", True):  # An encoder loads too, and sees what it is to predict.
            raise AppError("not_causal", name)

    @torch.inference_mode()
    def predictions(self, text: str) -> Predictions:
        every, own = self._log_probabilities(text)
        weighted = every.exp() * every
        expected = weighted.sum(1)
        ranks = 1 + (every > own[:, None]).sum(1)
        return Predictions(own, ranks.log(), expected, (weighted * every).sum(1) - expected**2)

    @torch.inference_mode()
    def likelihood(self, text: str) -> float:
        return float(self._log_probabilities(text)[1].mean())

    def _log_probabilities(self, text: str) -> tuple[Tensor, Tensor]:
        """At each of the first `TOKENS_READ` places: of every token, and of the text's own."""
        start = self._tokenizer.bos_token_id if self._tokenizer.bos_token else self._tokenizer.eos_token_id
        ids = torch.tensor([start, *token_ids(self._tokenizer, text)[:TOKENS_READ]])
        every = self._model(ids[None, :-1], use_cache=False).logits[0].log_softmax(1)
        return every, every.gather(1, ids[1:, None])[:, 0]

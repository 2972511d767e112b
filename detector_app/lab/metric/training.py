"""Trains a metric network on triplets from one context: a person's text and two of models'."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from random import Random

import numpy as np
import torch
from torch import Tensor

from detector_app.errors import AppError
from detector_app.lab.metric.networks import NETWORKS, MetricNetwork
from detector_app.models.inference import Floats

MARGIN = 0.25
STEPS = 200
_BATCH = 24
_SENTENCES_DRAWN = 12
_LEARNING_RATE = 1e-3


@dataclass(frozen=True, eq=False)
class Text:
    """`sentences` has a row for each sentence's embedding. Texts on one prompt share a `group`."""

    sentences: Floats
    is_llm: bool
    group: str


@dataclass(frozen=True)
class TrainedMetric:
    network: MetricNetwork

    @torch.no_grad()
    def __call__(self, text: Floats, reference: Floats) -> float:
        """The distance between two texts' sentence embeddings. It is lower for a model's text."""
        return float(self.network(*(torch.tensor(own, dtype=torch.float32) for own in (text, reference))))


def contrastive_loss(llm: Tensor, human: Tensor) -> Tensor:
    """From the distances of models' and of people's texts to their references, which should be 0 and 1."""
    return (llm**2 + (human - 1) ** 2).mean()


def triplet_loss(llm: Tensor, human: Tensor) -> Tensor:
    return (llm - human + MARGIN).relu().mean()


LOSSES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {"contrastive": contrastive_loss, "triplet": triplet_loss}


def same_context_triplets(texts: Sequence[Text], random: Random) -> Iterator[tuple[Text, ...]]:
    """Without end: a person's text, a model's, and another model-written one as the reference, all of one group."""
    written: defaultdict[str, list[Text]] = defaultdict(list)
    for text in texts:
        if text.is_llm:
            written[text.group].append(text)
    people = [text for text in texts if not text.is_llm and len(written[text.group]) >= 2]
    if not people:
        raise AppError("no_triplets")

    def draw() -> tuple[Text, ...]:
        person = random.choice(people)
        return person, *random.sample(written[person.group], 2)

    return iter(draw, None)


def train_metric(
    texts: Sequence[Text], network: str, loss: str = "contrastive", seed: int = 0, steps: int = STEPS
) -> TrainedMetric:
    """`network` is a key of `NETWORKS` and `loss` of `LOSSES`. Raises `no_triplets` if no group holds a triplet.

    Each step sees a new draw of a text's sentences: a few hundred whole texts would be learnt by heart.
    """
    random = Random(seed)
    triplets = same_context_triplets(texts, random)

    def drawn(batch: Sequence[Text]) -> Tensor:
        rows = [text.sentences[random.choices(range(len(text.sentences)), k=_SENTENCES_DRAWN)] for text in batch]
        return torch.from_numpy(np.array(rows, np.float32))

    with torch.random.fork_rng():
        torch.manual_seed(seed)
        model = NETWORKS[network](torch.from_numpy(np.concatenate([t.sentences for t in texts], dtype=np.float32)))
        optimiser = torch.optim.AdamW(model.parameters(), _LEARNING_RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
        for _ in range(steps):
            human, llm, reference = (model.encode(drawn(own)) for own in zip(*islice(triplets, _BATCH), strict=True))
            optimiser.zero_grad()
            LOSSES[loss](*model.compare(torch.cat([llm, human]), torch.cat([reference] * 2)).chunk(2)).backward()
            optimiser.step()
            schedule.step()
    return TrainedMetric(model.eval())

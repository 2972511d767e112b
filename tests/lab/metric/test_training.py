from itertools import islice
from random import Random

import numpy as np
import pytest
import torch

from detector_app.errors import AppError
from detector_app.lab.metric.export import to_onnx
from detector_app.lab.metric.networks import NETWORKS
from detector_app.lab.metric.training import (
    LOSSES,
    Text,
    TrainedMetric,
    contrastive_loss,
    same_context_triplets,
    train_metric,
    triplet_loss,
)
from detector_app.signals.metric import graph_path, load_metric
from detector_app.signals.reference import mpnet_distance
from detector_app.verdict.ensemble import roc_auc


def triplets(count, seed):
    """Only four dimensions tell who wrote a text, and the raw distance loses them among the others."""
    random = np.random.default_rng(seed)

    def text(is_llm, group):
        sentences = random.normal(size=24) + random.normal(size=(random.integers(3, 20), 24)) / 2
        sentences[:, :4] = 0.35 if is_llm else -0.35
        return Text(sentences.astype(np.float32), is_llm, str(group))

    return [text(is_llm, group) for group in range(count) for is_llm in (False, True, True)]


def auc(distance, texts):
    scores = [
        -distance(texts[i + j].sentences, texts[i + 2].sentences) for i in range(0, len(texts), 3) for j in (0, 1)
    ]
    return roc_auc(np.array(scores), np.arange(len(scores)) % 2 == 1)


def test_the_losses_are_the_papers():
    llm, human = torch.tensor([0.2, 0.5]), torch.tensor([0.9, 0.6])
    assert contrastive_loss(llm, human) == pytest.approx((0.04 + 0.01 + 0.25 + 0.16) / 2)
    assert triplet_loss(llm, human) == pytest.approx((0 + 0.15) / 2)


def test_a_triplet_is_a_person_and_two_other_texts_on_one_prompt():
    texts = triplets(5, 0)[:-1]
    drawn = list(islice(same_context_triplets(texts, Random(0)), 100))
    assert {person.group for person, *_ in drawn} == {"0", "1", "2", "3"}
    for person, written, reference in drawn:
        assert person.group == written.group == reference.group and written is not reference
        assert (person.is_llm, written.is_llm, reference.is_llm) == (False, True, True)


@pytest.mark.parametrize("count", [0, 2])
def test_texts_without_a_triplet_are_refused(count):
    with pytest.raises(AppError, match="no_triplets"):
        train_metric(triplets(1, 0)[:count], "fulltext")


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("network", NETWORKS)
def test_each_network_learns_what_the_raw_distance_misses(network, loss):
    unseen = triplets(40, 1)
    assert auc(mpnet_distance, unseen) < 0.75
    assert auc(train_metric(triplets(150, 0), network, loss, steps=200 if network == "fulltext" else 50), unseen) > 0.9


def test_the_seed_alone_decides_the_weights():
    texts = triplets(5, 0)
    first, again, other = (
        train_metric(texts, "sentence", seed=seed, steps=2)(texts[0].sentences, texts[1].sentences)
        for seed in (1, 1, 2)
    )
    assert first == again != other


@pytest.mark.parametrize("network", NETWORKS)
def test_an_export_gives_the_same_distance_at_any_length(network, tmp_path):
    texts = triplets(5, 0)
    trained = train_metric(texts, network, steps=2)
    graph_path(tmp_path, network).write_bytes(to_onnx(trained, [(texts[0].sentences, texts[1].sentences)])[0])
    exported, reference = load_metric(tmp_path, network), texts[2].sentences
    sentences = np.random.default_rng(0).normal(size=(512, 24)).astype(np.float32)
    for count in (1, 7, 512):
        assert exported(sentences[:count], reference) == pytest.approx(trained(sentences[:count], reference), abs=1e-5)
    book = np.repeat(sentences, 100, axis=0)
    assert exported(book, reference) == pytest.approx(trained(sentences, reference), abs=1e-4)


def test_an_export_that_differs_from_pytorch_is_refused():
    class FixedByTracing(torch.nn.Module):
        def forward(self, text, reference):
            return (text.sum() + reference.sum()) / len(text)

    one, two = np.ones((1, 4), np.float32), np.ones((2, 4), np.float32)
    with pytest.raises(AppError, match="metric_mismatch"):
        to_onnx(TrainedMetric(FixedByTracing()), [(one, one), (two, one)])

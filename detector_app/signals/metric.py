"""Paper 2's trained distance, as exported by `essaylens train-metric`."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from detector_app.models.inference import Embedder, Floats, Run
from detector_app.models.sessions import Sessions

_MOST_ROWS = 512
"""Attention's memory grows with the square of the sentences, so a longer text is read in runs of them."""


class Card(BaseModel, frozen=True):
    """Which of a language's exported networks is the best, and how it did."""

    network: str
    loss: str
    beats_mpnet: bool
    """On every other corpus. Only then is it calibrated as the reference signal."""


@dataclass(frozen=True)
class Metric:
    graph: str
    fingerprint: str
    run: Run

    def __call__(self, text: Floats, reference: Floats) -> float:
        """The distance between two texts' sentence embeddings. It is lower for a model's text."""
        return float(self.run(self.graph, _rows(text), _rows(reference)))


def _rows(sentences: Floats) -> Floats:
    return np.array([run.mean(0) for run in np.array_split(sentences, min(len(sentences), _MOST_ROWS))], np.float32)


def metric_folder(trained: Path, language: str, embedder: Embedder) -> Path:
    """A network is found only by the very embedder that it was trained on."""
    return trained / "metric" / f"{language}-{embedder.fingerprint}"


def card_path(folder: Path) -> Path:
    return folder / "card.json"


def graph_path(folder: Path, network: str) -> Path:
    return folder / f"{network}.onnx"


def load_metric(folder: Path, network: str) -> Metric:
    return Metric(network, hashlib.sha256(graph_path(folder, network).read_bytes()).hexdigest()[:16], Sessions(folder))


def winning_metric(trained: Path, language: str, embedder: Embedder) -> Metric | None:
    """The best network, if there is one for this embedder and it beat raw MPNet."""
    folder = metric_folder(trained, language, embedder)
    if not card_path(folder).exists():
        return None
    card = Card.model_validate_json(card_path(folder).read_bytes())
    return load_metric(folder, card.network) if card.beats_mpnet else None

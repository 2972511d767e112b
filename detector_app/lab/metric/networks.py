"""Paper 2's two networks. Each takes two texts' sentence embeddings, with or without a batch axis before them."""

import torch
from torch import Tensor, nn

_BLOCKS = 3
_FULL_TEXT_HIDDEN = 128
_SENTENCE_WIDTH = 48
_DROPOUT = 0.3


class MetricNetwork(nn.Module):
    """`sentences` are the training texts'. Inputs are centred and scaled by them."""

    centre: Tensor
    spread: Tensor

    def __init__(self, sentences: Tensor) -> None:
        super().__init__()
        self.register_buffer("centre", sentences.mean(0))
        self.register_buffer("spread", (sentences - self.centre).std())

    def standardised(self, sentences: Tensor) -> Tensor:
        return nn.functional.dropout((sentences - self.centre) / self.spread, _DROPOUT, self.training)

    def encode(self, sentences: Tensor) -> Tensor:
        """The part of the work that needs only one of the texts."""
        raise NotImplementedError

    def compare(self, text: Tensor, reference: Tensor) -> Tensor:
        """The distance between two encoded texts."""
        raise NotImplementedError

    def forward(self, text: Tensor, reference: Tensor) -> Tensor:
        return self.compare(self.encode(text), self.encode(reference))


class ResidualBlock(nn.Module):
    """A ReLU layer and a linear layer, added to the input and normalised."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(width, hidden), nn.ReLU(), nn.Linear(hidden, width))
        self.norm = nn.LayerNorm(width)

    def forward(self, states: Tensor) -> Tensor:
        output: Tensor = self.norm(states + self.layers(states))
        return output


class Attention(nn.Module):
    """One head, added to the input and normalised. Self-attention when `others` are the `states` themselves."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.query, self.key, self.value = (nn.Linear(width, width) for _ in range(3))
        self.norm = nn.LayerNorm(width)
        self.scale = width**-0.5

    def forward(self, states: Tensor, others: Tensor) -> Tensor:
        weights = (self.query(states) @ self.key(others).transpose(-1, -2) * self.scale).softmax(-1)
        output: Tensor = self.norm(states + weights @ self.value(others))
        return output


class FullTextNetwork(MetricNetwork):
    """The Euclidean distance between the texts' embeddings after three residual blocks."""

    def __init__(self, sentences: Tensor) -> None:
        super().__init__(sentences)
        self.blocks = nn.Sequential(*(ResidualBlock(sentences.shape[1], _FULL_TEXT_HIDDEN) for _ in range(_BLOCKS)))
        self.scale = sentences.shape[1] ** -0.5

    def encode(self, sentences: Tensor) -> Tensor:
        encoded: Tensor = self.blocks(self.standardised(sentences.mean(-2))) * self.scale
        return encoded

    def compare(self, text: Tensor, reference: Tensor) -> Tensor:
        distance: Tensor = torch.linalg.vector_norm(text - reference, dim=-1)
        return distance


class _TowerBlock(nn.Module):
    """Self-attention and feed-forward in each tower, then cross-attention from the text to the reference."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own, self.feed, self.cross = Attention(width), ResidualBlock(width, width), Attention(width)

    def forward(self, text: Tensor, reference: Tensor) -> tuple[Tensor, Tensor]:
        text, reference = (self.feed(self.own(states, states)) for states in (text, reference))
        return self.cross(text, reference), reference


class SentenceNetwork(MetricNetwork):
    """Two towers that share their weights. The sentences are averaged, not flattened, so that none is cut off."""

    def __init__(self, sentences: Tensor) -> None:
        super().__init__(sentences)
        self.narrow = nn.Linear(sentences.shape[1], _SENTENCE_WIDTH)
        self.towers = nn.ModuleList(_TowerBlock(_SENTENCE_WIDTH) for _ in range(_BLOCKS))
        self.feed = nn.Sequential(*(ResidualBlock(_SENTENCE_WIDTH, _SENTENCE_WIDTH) for _ in range(_BLOCKS)))
        self.output = nn.Linear(_SENTENCE_WIDTH, 1)

    def encode(self, sentences: Tensor) -> Tensor:
        encoded: Tensor = self.narrow(self.standardised(sentences))
        return encoded

    def compare(self, text: Tensor, reference: Tensor) -> Tensor:
        for block in self.towers:
            text, reference = block(text, reference)
        return torch.sigmoid(self.output(self.feed(text).mean(-2))).squeeze(-1)


NETWORKS: dict[str, type[MetricNetwork]] = {"fulltext": FullTextNetwork, "sentence": SentenceNetwork}

"""Scorers and embedders: tokenising, and the mathematics around each exported graph."""

import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from detector_app.models.deletions import branched, plain
from detector_app.models.registry import Kind, ModelSpec
from detector_app.models.tokenising import Tokenise, load_tokeniser
from detector_app.text.spans import Span

Floats = NDArray[np.floating[Any]]
Ids = NDArray[np.int64]
Run = Callable[..., Floats]
"""Takes a graph's name and its inputs, and returns its output."""

_TWO_AT_ONCE = threading.Semaphore(2)
"""Scoring masked tokens against a large vocabulary takes 0.15 GB a call, however many cores there are."""


def unit(vectors: Floats) -> Floats:
    scaled: Floats = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


@dataclass(frozen=True)
class Model:
    spec: ModelSpec
    fingerprint: str
    tokenise: Tokenise
    run: Run

    def _tokens(self, text: str) -> tuple[Ids, Ids]:
        """Token ids, and the offset at which each token ends."""
        ids, offsets = self.tokenise(text)
        return np.array(ids, np.int64), np.array([end for _, end in offsets], np.int64)

    def _pieces(self, *arrays: Ids) -> Iterator[tuple[Ids, ...]]:
        """Cuts the arrays into equal numbers of even pieces, none longer than the model's window."""
        count = max(-(-max(map(len, arrays)) // self.spec.window), 1)
        return zip(*(np.array_split(array, count) for array in arrays), strict=True)

    def _framed(self, ids: Ids) -> Ids:
        tokens = self.spec.tokens
        return np.array([*tokens.before, *ids, *tokens.after] or [tokens.end], np.int64)

    def _read(self, graph: str, text: str) -> list[Floats]:
        return [self.run(graph, self._framed(ids)) for (ids,) in self._pieces(self._tokens(text)[0])]


class Scorer(Model):
    """Paper 1's scoring model. A word's drop is how much harder, in nats, it is to restore once it is deleted."""

    passes: ClassVar[int]
    """How many calls of `lone_drops` cover every word."""

    def drops(self, text: str, words: Sequence[Span], deleted: Sequence[int]) -> Floats:
        """The drops of the `deleted` words when they all go at once."""
        return self._by_word(text, words, deleted, lambda ids, owners, positions: self._token_drops(ids, positions))

    def lone_drops(self, text: str, words: Sequence[Span], number: int) -> Floats:
        """Close to the drops of words that go one at a time: word `number`, and every `passes`th after it."""
        return self._by_word(text, words, range(number, len(words), self.passes), self._lone_token_drops)

    def similarity(self, source: str, rewrite: str) -> float:
        """Higher when the rewrite changes less."""
        raise NotImplementedError

    def _by_word(
        self, text: str, words: Sequence[Span], deleted: Sequence[int], token_drops: Callable[[Ids, Ids, Ids], Floats]
    ) -> Floats:
        ids, ends = self._tokens(text)
        owners = np.searchsorted([word.end for word in words], ends)
        drops, wanted = np.zeros(len(words)), _holders(words, owners)[list(deleted)]
        for piece, owner in self._pieces(ids, owners):
            positions = np.flatnonzero(np.isin(owner, wanted))
            if len(positions):
                np.add.at(drops, owner[positions], token_drops(piece, owner[positions], positions))
        return drops[wanted]

    def _token_drops(self, ids: Ids, positions: Ids) -> Floats:
        raise NotImplementedError

    def _lone_token_drops(self, ids: Ids, owners: Ids, positions: Ids) -> Floats:
        return self._token_drops(ids, positions)


def _holders(words: Sequence[Span], owners: Ids) -> Ids:
    """Where words are not spaced, one token can hold several. They then share the last one's drop."""
    holders = np.arange(len(words))
    for index in np.setdiff1d(holders[:-1], owners)[::-1]:
        if words[index].end == words[index + 1].start:
            holders[index] = holders[index + 1]
    return holders


class BartScorer(Scorer):
    passes = 1

    def similarity(self, source: str, rewrite: str) -> float:
        """BARTScore: the mean log-probability of the rewrite's tokens, given the source."""
        scores = []
        for given, wanted in self._pieces(self._tokens(source)[0], self._tokens(rewrite)[0]):
            closed = np.append(wanted, self.spec.tokens.end)
            scores.append(self._log_probabilities(given, closed, np.arange(len(closed))))
        return float(np.concatenate(scores).mean())

    def _token_drops(self, ids: Ids, positions: Ids) -> Floats:
        return self._intact(ids, positions) - self._log_probabilities(np.delete(ids, positions), ids, positions)

    def _lone_token_drops(self, ids: Ids, owners: Ids, positions: Ids) -> Floats:
        tokens, source, decoder = self.spec.tokens, self._framed(ids), self._decoder(ids, positions)
        source_words, decoder_words = np.full(len(source), -1), np.full(len(decoder), -1)
        source_words[positions + len(tokens.before)] = owners
        decoder_words[positions + len(tokens.decoder_start) - 1] = owners
        layout = branched(source, source_words, decoder, decoder_words)
        rows = len(decoder) + np.arange(len(positions))
        return self._intact(ids, positions) - self.run("score", rows, ids[positions], *layout.arrays())

    def _intact(self, ids: Ids, positions: Ids) -> Floats:
        return np.zeros(1, np.float32) if self.spec.copies else self._log_probabilities(ids, ids, positions)

    def _log_probabilities(self, source: Ids, target: Ids, positions: Ids) -> Floats:
        layout = plain(self._framed(source), self._decoder(target, positions))
        rows = positions + len(self.spec.tokens.decoder_start) - 1
        return self.run("score", rows, target[positions], *layout.arrays())

    def _decoder(self, target: Ids, positions: Ids) -> Ids:
        return np.array([*self.spec.tokens.decoder_start, *target[: positions[-1]]], np.int64)


class EncoderScorer(Scorer):
    """Stands in where there is no BART, as in paper 1's Appendix A, and reads for the style signal."""

    passes = 3
    """A mask keeps a word's place, so words this close hardly affect each other."""

    def states(self, text: str) -> Floats:
        """Each token's state after the lower layers."""
        return np.concatenate(self._read("lower", text))

    def similarity(self, source: str, rewrite: str) -> float:
        """BERTScore's F1, of tokens matched to their nearest."""
        cosines = unit(self.states(source)) @ unit(self.states(rewrite)).T
        recall, precision = cosines.max(1).mean(), cosines.max(0).mean()
        return float(2 * precision * recall / (precision + recall))

    def _token_drops(self, ids: Ids, positions: Ids) -> Floats:
        masked = ids.copy()
        masked[positions] = self.spec.tokens.mask
        states = self.run("lower", self._framed(masked))
        with _TWO_AT_ONCE:
            return -self.run("upper", states, positions + len(self.spec.tokens.before), ids[positions])


class Embedder(Model):
    def embed(self, text: str) -> Floats:
        """A unit vector."""
        return unit(np.mean(self._read("embed", text), 0))


def build_model(spec: ModelSpec, fingerprint: str, tokenizer_json: str, run: Run) -> Model:
    model = {Kind.BART: BartScorer, Kind.ENCODER: EncoderScorer, Kind.EMBEDDER: Embedder}[spec.kind]
    return model(spec, fingerprint, load_tokeniser(tokenizer_json), run)

"""Cuts text into a model's tokens."""

import json
from collections.abc import Callable
from typing import Any

from tokenizers import Tokenizer
from tokenizers.models import BPE

Tokenise = Callable[[str], tuple[list[int], list[tuple[int, int]]]]
"""Gives a text's token ids, and each token's offsets."""


def load_tokeniser(tokenizer_json: str) -> Tokenise:
    # With a Python function to call, the parser lets the window's thread run between numbers.
    stored = json.loads(tokenizer_json, parse_float=lambda number: float(number))
    if all(token["special"] for token in stored["added_tokens"]):
        if _Unigram.suits(stored):
            return _Unigram(stored)
        if "merges" in stored["model"]:
            return _tokeniser(_bpe(stored))
    return whole_tokeniser(tokenizer_json)


def whole_tokeniser(tokenizer_json: str) -> Tokenise:
    return _tokeniser(Tokenizer.from_str(tokenizer_json))


def _bpe(stored: dict[str, Any]) -> Tokenizer:
    """The library would hold the GIL twice as long if it parsed the vocabulary too."""
    model = stored["model"]
    options = {name: value for name, value in model.items() if name != "type" and value is not None}
    options["merges"] = [tuple(merge.split(" ") if isinstance(merge, str) else merge) for merge in model["merges"]]
    steps = {**stored, "model": {**model, "vocab": {}, "merges": []}, "added_tokens": []}
    tokenizer = Tokenizer.from_str(json.dumps(steps))
    tokenizer.model = BPE(**options)
    return tokenizer


def _tokeniser(tokenizer: Tokenizer) -> Tokenise:
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # A student's "<mask>" is text.

    def tokenise(text: str) -> tuple[list[int], list[tuple[int, int]]]:
        encoding = tokenizer.encode(text, add_special_tokens=False)
        return encoding.ids, encoding.offsets

    return tokenise


class _Unigram:
    """Gives the library, for each text, only the pieces that occur in it. The tokens are the same.

    The library's index of all XLM-R's 250,002 pieces is large, and is built under the GIL, which freezes the window.
    """

    @staticmethod
    def suits(stored: dict[str, Any]) -> bool:
        model = stored["model"]
        return (
            model.get("unk_id") is not None
            and not model.get("byte_fallback")
            and bool(stored["normalizer"] and stored["pre_tokenizer"])
        )

    def __init__(self, stored: dict[str, Any]) -> None:
        vocabulary = stored["model"]["vocab"]
        self._ids = {piece: number for number, (piece, _) in enumerate(vocabulary)}
        self._scores = [score for _, score in vocabulary]
        self._longest = max(map(len, self._ids))
        # An unknown character is scored from the rarest piece's score.
        self._always = [vocabulary[stored["model"]["unk_id"]][0], vocabulary[self._scores.index(min(self._scores))][0]]
        steps = self._of(self._always, normalizer=stored["normalizer"], pre_tokenizer=stored["pre_tokenizer"])
        self._normalizer, self._pre_tokenizer = steps.normalizer, steps.pre_tokenizer

    def __call__(self, text: str) -> tuple[list[int], list[tuple[int, int]]]:
        words = {word for word, _ in self._pre_tokenizer.pre_tokenize_str(self._normalizer.normalize_str(text))}
        parts = {
            word[start:end]
            for word in words
            for start in range(len(word))
            for end in range(start + 1, min(start + self._longest, len(word)) + 1)
        }
        pieces = list(dict.fromkeys([*self._always, *(part for part in parts if part in self._ids)]))
        tokenizer = self._of(pieces)
        tokenizer.normalizer, tokenizer.pre_tokenizer = self._normalizer, self._pre_tokenizer
        encoding = tokenizer.encode(text, add_special_tokens=False)
        return [self._ids[pieces[number]] for number in encoding.ids], encoding.offsets

    def _of(self, pieces: list[str], **steps: object) -> Tokenizer:
        """By way of JSON, so that the scores are rounded, and ties broken, as in the whole tokenizer."""
        model = {"type": "Unigram", "unk_id": 0, "vocab": [(piece, self._scores[self._ids[piece]]) for piece in pieces]}
        return Tokenizer.from_str(json.dumps({"model": model, **steps}))

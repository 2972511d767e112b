"""The trained part of the style signal: an adapter on the encoder's token states, and character n-grams."""

import hashlib
import io
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from detector_app.models.inference import Floats, Ids, unit

BUCKETS = 1 << 19
_LONGEST_GRAM = {"ko": 4, "en": 6}
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def plain(text: str) -> str:
    """Commas are the easiest thing to add or delete, so the style signal never sees them."""
    return text.replace(",", "")


def gram_buckets(text: str, language: str) -> Ids:
    """The distinct hashed character n-grams. Hashing also keeps the training texts' words out of the weights."""
    points = np.frombuffer(f" {text.lower()} ".encode("utf-32-le"), np.uint32).astype(np.uint64)
    hashes, buckets = np.zeros_like(points), []
    for n in range(_LONGEST_GRAM[language]):
        hashes = (hashes[: len(points[n:])] ^ points[n:]) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        buckets.append(hashes % np.uint64(BUCKETS))
    return np.unique(np.concatenate(buckets)).astype(np.int64)


@dataclass(frozen=True, eq=False)
class StyleHead:
    language: str
    encoder: str
    """The fingerprint of the encoder that it was trained on."""
    centre: Floats
    spread: Floats
    probe: Floats
    adapter_in: Floats
    adapter_bias: Floats
    adapter_out: Floats
    grams: Floats
    bias: Floats
    kinds: Floats
    """Unit vectors: the centres of clusters of the training essays."""

    def read(self, text: str, states: Floats) -> tuple[float, Floats]:
        """A passage's score, and its mean state."""
        tokens = (states - self.centre) / self.spread
        mean = tokens.mean(0)
        adapted = np.maximum(tokens @ self.adapter_in + self.adapter_bias, 0).mean(0)
        buckets = gram_buckets(text, self.language)
        grams = self.grams[buckets].sum() / np.sqrt(len(buckets))
        return float(mean @ self.probe + adapted @ self.adapter_out + grams + self.bias), mean

    def novelty(self, mean: Floats) -> float:
        return float(1 - (self.kinds @ unit(mean)).max())

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256()
        for item in fields(self):
            digest.update(np.asarray(getattr(self, item.name)).tobytes())
        return digest.hexdigest()[:16]

    def to_bytes(self) -> bytes:
        """Weights are stored in half precision."""
        values: dict[str, Any] = {item.name: getattr(self, item.name) for item in fields(self)}
        values |= {name: np.float16(value) for name, value in values.items() if not isinstance(value, str)}
        buffer = io.BytesIO()
        np.savez_compressed(buffer, **values)
        return buffer.getvalue()


def head_path(folder: Path, language: str) -> Path:
    return folder / "style" / f"{language}.npz"


def read_head(path: Path) -> StyleHead:
    with np.load(path) as stored:
        return StyleHead(**{k: v.item() if v.dtype.kind == "U" else v.astype(np.float32) for k, v in stored.items()})


def load_head(folder: Path, language: str) -> StyleHead:
    return read_head(head_path(folder, language))

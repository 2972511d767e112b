"""The trained part of the style signal: a linear probe on the encoder's states, and character n-grams."""

import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from detector_app.models.inference import Floats, Ids, unit

BUCKETS = 1 << 20
FEATURES = 3 * 768
"""The length of a passage's `pooled` states."""
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def plain(text: str) -> str:
    """Commas are the easiest thing to add or delete, so the style signal never sees them."""
    return text.replace(",", "")


def gram_buckets(text: str, language: str) -> Ids:
    """The distinct hashed character n-grams. Hashing also keeps the training texts' words out of the weights."""
    points = np.frombuffer(f" {text.lower()} ".encode("utf-32-le"), np.uint32).astype(np.uint64)
    hashes, buckets = np.zeros_like(points), []
    for n in range(4 if language == "ko" else 6):
        hashes = (hashes[: len(points[n:])] ^ points[n:]) * _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        buckets.append(hashes % np.uint64(BUCKETS))
    return np.unique(np.concatenate(buckets)).astype(np.int64)


def pooled(states: Floats) -> Floats:
    """A passage's token states as one vector: their mean, their spread about it, and the closing token's state."""
    mean = states.mean(0)
    return np.concatenate([mean, np.abs(states - mean).mean(0), states[-2]])


@dataclass(frozen=True, eq=False)
class StyleHead:
    """`probe`, `grams` and `bias` have a column for each family of writing that the head detects.

    Current and older models differ from people in nearly opposite ways, so one column cannot serve both.
    """

    language: str
    encoder: str
    """The fingerprint of the encoder that it was trained on."""
    centre: Floats
    spread: Floats
    probe: Floats
    grams: Floats
    bias: Floats
    clusters: Floats
    """Unit vectors: the centres of clusters of the training essays."""

    def scores(self, features: Floats, buckets: Sequence[Ids]) -> Floats:
        """Each passage's score for each family, from their `pooled` states and their `gram_buckets`."""
        probed = (features - self.centre) / self.spread @ self.probe
        grams = np.array([self.grams[own].sum(0) / np.sqrt(len(own)) for own in buckets])
        scores: Floats = probed + grams + self.bias
        return scores

    def novelty(self, features: Floats) -> float:
        """The cosine distance from an essay's mean features to the nearest cluster."""
        return float(1 - (self.clusters @ unit((features - self.centre) / self.spread)).max())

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


def probe_head(
    language: str, encoder: str, centre: Floats, spread: Floats, probe: Floats, bias: float, clusters: Floats
) -> StyleHead:
    """One family and no n-grams, which would tell what words its few texts had. It is the same once stored."""
    arrays = (centre, spread, probe[:, None], np.zeros((BUCKETS, 1)), np.array([bias]), clusters)
    return StyleHead(language, encoder, *(array.astype(np.float16).astype(np.float32) for array in arrays))


def head_path(folder: Path, language: str) -> Path:
    return folder / "style" / f"{language}.npz"


def load_head(folder: Path, language: str) -> StyleHead:
    with np.load(head_path(folder, language)) as stored:
        return StyleHead(**{k: v.item() if v.dtype.kind == "U" else v.astype(np.float32) for k, v in stored.items()})

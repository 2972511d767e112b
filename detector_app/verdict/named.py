"""A teacher's own profile as one JSON file: numbers, and the names of the profile and its models. No essay text."""

import json
import unicodedata
from itertools import pairwise
from typing import Annotated, Literal, Self

import numpy as np
import regex
from pathvalidate import is_valid_filename
from pydantic import BaseModel, Field, model_validator

from detector_app.errors import AppError
from detector_app.signals.base import REMOTE_SIGNALS, Signal
from detector_app.signals.style_head import FEATURES, StyleHead, probe_head
from detector_app.text.language import LANGUAGES
from detector_app.verdict.profile import Fusion, Profile
from detector_app.verdict.thresholds import ESSAYS_NEEDED, LIKELY_AI, band_edges

STANDARD = "standard"
"""What the shipped profiles are called on the command line."""

MAX_BYTES = 16 << 20
LONGEST_NAME = 60

_FORMAT = 1
_KEY = regex.compile(rf"(?:{'|'.join(Signal)}):[\w:.+-]{{1,100}}")
_LARGEST = 6e4  # A head is in half precision.
_Number = Annotated[float, Field(ge=-_LARGEST, le=_LARGEST)]
_Vector = Annotated[tuple[_Number, ...], Field(min_length=FEATURES, max_length=FEATURES)]


def checked_name(name: str) -> str:
    """As it is stored. It is also the name of a file, on any system."""
    name = unicodedata.normalize("NFC", " ".join(name.split()))
    plain = name.isprintable() and not name.startswith((".", "-")) and name.casefold() != STANDARD
    if not (plain and len(name) <= LONGEST_NAME and is_valid_filename(name, "universal")):
        raise AppError("profile_name", str(LONGEST_NAME))
    return name


class Probe(BaseModel, frozen=True, extra="forbid"):
    """A style head that was fitted on the teacher's essays."""

    encoder: str
    centre: _Vector
    spread: _Vector
    weights: _Vector
    bias: _Number
    clusters: tuple[_Vector, ...] = Field(min_length=1)

    @classmethod
    def of(cls, head: StyleHead) -> Self:
        return cls(
            encoder=head.encoder,
            centre=head.centre.tolist(),
            spread=head.spread.tolist(),
            weights=head.probe[:, 0].tolist(),
            bias=head.bias.item(),
            clusters=head.clusters.tolist(),
        )

    def head(self, language: str) -> StyleHead:
        centre, spread, weights, clusters = map(np.array, (self.centre, self.spread, self.weights, self.clusters))
        return probe_head(language, self.encoder, centre, spread, weights, self.bias, clusters)


class Part(BaseModel, frozen=True, extra="forbid"):
    """One language. Without a `probe`, it uses the shipped style head."""

    profile: Profile
    scorer: str = Field(max_length=LONGEST_NAME)
    """The name of the scorer that counts."""
    probe: Probe | None = None

    @model_validator(mode="after")
    def _is_sound(self) -> Self:
        profile = self.profile
        sound = (
            profile.language in LANGUAGES
            and profile.min_length >= band_edges(profile.language)[0]
            and any(len(fusion.terms) == 1 for fusion in profile.fusions)
            and all(_is_sound(fusion, profile) for fusion in profile.fusions)
            and len(profile.keys_of(Signal.STYLE)) == 1
            and (self.probe is None or min(self.probe.spread) > 1e-4)
        )
        if not sound:
            raise ValueError("The profile cannot judge an essay")
        return self


class NamedProfile(BaseModel, frozen=True, extra="forbid"):
    """A language that it has no part for is judged under the shipped profile."""

    essaylens_profile: Literal[1] = 1
    name: str
    parts: tuple[Part, ...] = Field(min_length=1)

    @property
    def languages(self) -> list[str]:
        return [part.profile.language for part in self.parts]

    def renamed(self, name: str) -> Self:
        return self.model_copy(update={"name": checked_name(name)})

    def to_bytes(self) -> bytes:
        return self.model_dump_json().encode()

    @classmethod
    def from_bytes(cls, data: bytes, place: str) -> Self:
        """`place` names the file in an error."""
        try:
            stored = json.loads(data) if len(data) <= MAX_BYTES else {}
            if stored["essaylens_profile"] > _FORMAT:
                raise AppError("profile_newer", place)
            named = cls.model_validate(stored)
        except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
            raise AppError("profile_damaged", place) from None
        if len(set(named.languages)) < len(named.parts):
            raise AppError("profile_damaged", place)
        return named.renamed(named.name)


def _is_sound(fusion: Fusion, profile: Profile) -> bool:
    """One that can accuse must also show enough people's scores, with few of them above its threshold."""
    edges = [band.min_length for band in fusion.bands]
    accuses = bool(profile.endpoint) or not any(key.startswith(REMOTE_SIGNALS) for key in fusion.terms)
    return (
        all(_KEY.fullmatch(key) and max(abs(t.weight), abs(t.centre)) < _LARGEST for key, t in fusion.terms.items())
        and any(key.startswith(Signal.STYLE) and term.weight > 0 for key, term in fusion.terms.items())
        and bool(edges)
        and edges[0] <= profile.min_length
        and all(shorter < longer for shorter, longer in pairwise(edges))
        and all(0 < band.unclear <= band.likely_ai for band in fusion.bands)
        and all(list(band.human_scores) == sorted(band.human_scores) for band in fusion.bands)
        and all(
            len(band.human_scores) >= ESSAYS_NEEDED and band.flagged <= LIKELY_AI[1] * len(band.human_scores)
            for band in fusion.bands
            if accuses
        )
    )

"""A calibration profile: what was measured for one language with particular models. It holds no essay text."""

from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from detector_app.signals.base import Signal
from detector_app.signals.style_head import StyleHead


class Term(BaseModel, frozen=True, allow_inf_nan=False):
    """One signal in a fusion. The sign of `weight` is its measured direction; `centre` is a typical person's value."""

    weight: float
    centre: float


class Band(BaseModel, frozen=True, allow_inf_nan=False):
    """Thresholds for essays of `min_length` and more, and the left-out people's scores that they come from."""

    min_length: int
    unclear: float
    likely_ai: float
    human_scores: tuple[float, ...]

    @property
    def flagged(self) -> int:
        """How many of those people are above `likely_ai`."""
        return sum(score > self.likely_ai for score in self.human_scores)


class Fusion(BaseModel, frozen=True):
    """The verdict for one set of signals. `terms` is by the signals' keys."""

    terms: dict[str, Term]
    bands: tuple[Band, ...]

    def band(self, length: int) -> Band:
        return [band for band in self.bands if band.min_length <= length][-1]


class CloudPoint(BaseModel, frozen=True, allow_inf_nan=False):
    llm: bool
    x: float
    y: float


class Cloud(BaseModel, frozen=True):
    """Calibration texts to draw behind an essay, on the signals with these keys."""

    x_key: str
    y_key: str
    points: tuple[CloudPoint, ...]


class Profile(BaseModel, frozen=True, allow_inf_nan=False):
    format: Literal[1] = 1
    language: str
    min_length: int
    fusions: tuple[Fusion, ...]
    passage_threshold: float
    max_novelty: float
    clouds: tuple[Cloud, ...]
    name: str = ""
    """Of the teacher's own profile that this is a part of. Empty for a standard one."""
    endpoint: str = ""
    """The endpoint's model on which the fusions were fitted. Its signals count in full."""

    def fusion_for(self, keys: Set[str]) -> Fusion | None:
        """The one that uses most of these signals and needs no other."""
        usable = [fusion for fusion in self.fusions if fusion.terms.keys() <= keys]
        return max(usable, key=lambda fusion: len(fusion.terms), default=None)

    def knows(self, key: str) -> bool:
        return any(key in fusion.terms for fusion in self.fusions)

    def keys_of(self, signal: Signal) -> set[str]:
        return {key for fusion in self.fusions for key in fusion.terms if key.startswith(f"{signal}:")}

    def cloud(self, x_key: str, y_key: str) -> tuple[CloudPoint, ...]:
        return next((cloud.points for cloud in self.clouds if (cloud.x_key, cloud.y_key) == (x_key, y_key)), ())


@dataclass(frozen=True)
class Calibration:
    """All that it takes to judge one language."""

    profile: Profile
    head: StyleHead


def profile_path(folder: Path, language: str) -> Path:
    return folder / "profiles" / f"{language}.json"


def load_profile(folder: Path, language: str) -> Profile | None:
    path = profile_path(folder, language)
    return Profile.model_validate_json(path.read_bytes()) if path.exists() else None

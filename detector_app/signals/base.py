"""What every signal gives back."""

from dataclasses import dataclass
from enum import StrEnum


class Signal(StrEnum):
    STYLE = "style"
    COHESIVENESS = "cohesiveness"
    REGENERATION = "regeneration"
    REFERENCE = "reference"


REMOTE_SIGNALS = (Signal.REGENERATION, Signal.REFERENCE)
"""Those that need an endpoint."""


@dataclass(frozen=True)
class Measurement:
    """A signal's subclass adds its evidence. Only a profile knows which way `value` points."""

    signal: Signal
    value: float
    model: str
    key: str
    """Names the signal and the very weights behind it. It counts only under a profile with this key."""


@dataclass(frozen=True)
class Missing:
    signal: Signal
    reason: str


Reading = Measurement | Missing

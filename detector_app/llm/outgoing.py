"""All that an endpoint gets to see of an essay."""

from collections.abc import Sequence
from dataclasses import dataclass

from detector_app.llm.masking import Masker
from detector_app.llm.prompts import defuse

_OPENING_WORDS = 20
_OPENING_BYTES = 400
# A token is at least a byte, so this much and our orders fit the 4k context at which Ollama cuts unseen.
_PROMPT_BYTES = 3000


@dataclass(frozen=True)
class Outgoing:
    """Masked text only. Requests are made from this and nothing else, so it is what the teacher is shown."""

    language: str
    passages: tuple[str, ...]
    assignment: str

    @property
    def request_count(self) -> int:
        """With nothing cached: two a passage, a continuation, a reference and perhaps its assignment."""
        return 2 * len(self.passages) + (2 if self.assignment else 3) if self.passages else 0

    @property
    def essay(self) -> str:
        return " ".join(self.passages)

    @property
    def opening(self) -> str:
        """What the continuation starts from."""
        return _clipped(" ".join(self.essay.split()[:_OPENING_WORDS]), _OPENING_BYTES)

    @property
    def excerpt(self) -> str:
        """What a missing assignment is inferred from."""
        return _clipped(self.essay, _PROMPT_BYTES)


def prepare(
    raw_text: str, passages: Sequence[str], language: str, assignment: str, names: Sequence[str] = ()
) -> Outgoing:
    """Mask `passages` and `assignment`. `raw_text` still has the lines in which names are found."""
    masker = Masker(raw_text, names)
    return Outgoing(
        language,
        tuple(defuse(masker.mask(passage)) for passage in passages),
        _clipped(defuse(masker.mask(assignment)).strip(), _PROMPT_BYTES),
    )


def _clipped(text: str, size: int) -> str:
    return text.encode()[:size].decode(errors="ignore")

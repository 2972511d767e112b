"""What every reader finds in a document, and the text that it makes."""

import re
import unicodedata
from dataclasses import dataclass, field

from detector_app.documents.limits import MAX_CHARACTERS, check_limit
from detector_app.errors import AppError

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b\ufffc\ufffe\uffff]")


@dataclass
class Content:
    """One paragraph to a line. The pictures are counted to tell a scan from an empty file."""

    lines: list[str] = field(default_factory=list)
    pictures: int = 0
    _length: int = 0

    def add(self, paragraph: str, quoted: bool = False) -> None:
        check_limit(len(paragraph), MAX_CHARACTERS)
        for line in unicodedata.normalize("NFC", _CONTROL.sub("", paragraph)).splitlines():
            if words := " ".join(line.split()):
                self.lines.append(f"> {words}" if quoted else words)
                self._length += len(words)
        check_limit(self._length, MAX_CHARACTERS)

    def text(self) -> str:
        return essay_text("".join(f"{line}\n" for line in self.lines), self.pictures)


def essay_text(text: str, pictures: int = 0) -> str:
    if not text.strip():
        raise no_text(pictures)
    check_limit(len(text), MAX_CHARACTERS)
    return text


def no_text(pictures: int = 0) -> AppError:
    return AppError("no_text", "pictures" if pictures else "")

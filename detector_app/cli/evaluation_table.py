"""An evaluation's results as a Markdown table with notes, and as JSON."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, fields
from typing import Any
from unicodedata import east_asian_width

from detector_app.lab.evaluation.cases import Note
from detector_app.lab.evaluation.methods import Evaluated, Figures, NotRun
from detector_app.lab.evaluation.names import NAMES
from detector_app.lab.evaluation.sample import Sample
from detector_app.wording.catalogue import Wording

_COLUMNS = [column.name for column in fields(Figures)]
_NARROWEST = 5


def note_words(say: Wording, note: Note) -> str:
    return say(f"evaluate_note.{note.code}", **note.values)


def heading_lines(say: Wording) -> list[str]:
    return [_line(say, _headings(say)), _line(say, ["-" * width for width in _widths(say)])]


def result_line(say: Wording, result: Evaluated | NotRun) -> str:
    if isinstance(result, NotRun):
        return _line(say, [result.method, *("-" for _ in _COLUMNS)])
    cells = (f"{value:.3f}" if isinstance(value, float) else str(value) for value in astuple(result.figures))
    return _line(say, [result.method, *cells])


def note_lines(say: Wording, results: Iterable[Evaluated | NotRun]) -> Iterator[str]:
    """Each sentence once, with the methods that it is true of."""
    methods = defaultdict(list)
    for result in results:
        if isinstance(result, NotRun):
            methods[say("evaluate.not_run", reason=say.error(result.reason))].append(result.method)
        else:
            for note in result.scored.notes:
                methods[note_words(say, note)].append(result.method)
    return (f"- {', '.join(names)}: {sentence}" for sentence, names in methods.items())


def result_record(say: Wording, sample: Sample, result: Evaluated | NotRun) -> dict[str, Any]:
    blank = {"method": result.method, "language": sample.language, **dict.fromkeys([*_COLUMNS, "reason", "message"])}
    if isinstance(result, NotRun):
        return blank | {"reason": result.reason.code, "message": say.error(result.reason), "notes": []}
    notes = [{"code": note.code, **note.values, "message": note_words(say, note)} for note in result.scored.notes]
    return blank | {name: round(value, 4) for name, value in asdict(result.figures).items()} | {"notes": notes}


def _headings(say: Wording) -> list[str]:
    return [say(f"evaluate_column.{column}") for column in ("method", *_COLUMNS)]


def _widths(say: Wording) -> list[int]:
    return [max(map(len, NAMES)), *(max(_width(heading), _NARROWEST) for heading in _headings(say)[1:])]


def _width(cell: str) -> int:
    return sum(2 if east_asian_width(character) == "W" else 1 for character in cell)


def _line(say: Wording, cells: Sequence[str]) -> str:
    padded = (cell + " " * (width - _width(cell)) for cell, width in zip(cells, _widths(say), strict=True))
    return f"| {' | '.join(padded)} |"

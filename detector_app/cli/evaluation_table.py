"""Prints an evaluation's results, each as soon as it is there, and passes them on."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, fields
from unicodedata import east_asian_width

from detector_app.cli.terminal import show, tell
from detector_app.lab.evaluation.cases import Note
from detector_app.lab.evaluation.methods import Evaluated, Figures, NotRun
from detector_app.lab.evaluation.names import NAMES
from detector_app.lab.evaluation.sample import Sample
from detector_app.wording.catalogue import Wording

_COLUMNS = [column.name for column in fields(Figures)]
_NARROWEST = 5


def print_table(say: Wording, sample: Sample, results: Iterable[Evaluated | NotRun]) -> Iterator[Evaluated | NotRun]:
    """Markdown. Under it stands each note once, with the methods that it is true of."""
    headings = [say(f"evaluate_column.{column}") for column in ("method", *_COLUMNS)]
    widths = [max(map(len, NAMES)), *(max(_width(heading), _NARROWEST) for heading in headings[1:])]
    show(*_sample_lines(say, sample))
    print("", _line(headings, widths), _line(["-" * width for width in widths], widths), sep="\n")
    methods = defaultdict(list)
    for result in results:
        if isinstance(result, NotRun):
            cells, notes = ["-" for _ in _COLUMNS], [say("evaluate.not_run", reason=say.error(result.reason))]
        else:
            cells = [f"{value:.3f}" if isinstance(value, float) else str(value) for value in astuple(result.figures)]
            notes = [_words(say, note) for note in result.scored.notes]
        show(_line([result.method, *cells], widths))
        for note in notes:
            methods[note].append(result.method)
        yield result
    print()
    for note, names in methods.items():
        show(f"- {', '.join(names)}: {note}")


def print_json(say: Wording, sample: Sample, results: Iterable[Evaluated | NotRun]) -> Iterator[Evaluated | NotRun]:
    tell(*_sample_lines(say, sample))
    for result in results:
        line = {"method": result.method, "language": sample.language, **dict.fromkeys([*_COLUMNS, "reason", "message"])}
        if isinstance(result, NotRun):
            line |= {"reason": result.reason.code, "message": say.error(result.reason), "notes": []}
        else:
            line |= {name: round(value, 4) for name, value in asdict(result.figures).items()}
            line["notes"] = [{"code": n.code, **n.values, "message": _words(say, n)} for n in result.scored.notes]
        print(json.dumps(line), flush=True)
        yield result


def _words(say: Wording, note: Note) -> str:
    return say(f"evaluate_note.{note.code}", **note.values)


def _sample_lines(say: Wording, sample: Sample) -> list[str]:
    return [f"[{sample.language}]", *(_words(say, note) for note in sample.notes)]


def _width(cell: str) -> int:
    return sum(2 if east_asian_width(character) == "W" else 1 for character in cell)


def _line(cells: Sequence[str], widths: Sequence[int]) -> str:
    padded = (cell + " " * (width - _width(cell)) for cell, width in zip(cells, widths, strict=True))
    return f"| {' | '.join(padded)} |"

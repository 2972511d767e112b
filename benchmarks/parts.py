"""Each part gives a table's rows for one language. Its docstring is the table's title and caption."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path

from benchmarks.children import Ratio, Timing, command, window
from benchmarks.inputs import Inputs, in_every_format

Rows = Iterator[tuple[str, Timing | Ratio]]

_SHORT_ESSAYS = ((120, "en"), (90, "ko"))
_DELAYS = (0.05, 1.0)


def start(inputs: Inputs) -> Rows:
    """Start.

    From the start of the process. A 500-word essay is pasted and checked as soon as the window is shown.
    """
    yield from zip(("Window shown", "First verdict"), window("start", inputs.essay(500)), strict=True)


def essay(inputs: Inputs) -> Rows:
    """One essay.

    The command is `scan --json`, from start to end. In the window the models are loaded, and time runs from Check.
    """
    paths = {f"{words:,} words": inputs.essay(words) for words in inputs.sizes(500, 5000)}
    timings = {size: [command("scan", path, "--json")[0], *window("essay", path)] for size, path in paths.items()}
    yield from _with_ratios(("Command", "Window, verdict", "Window, every word's drop"), timings)


def whole_class(inputs: Inputs) -> Rows:
    """A class.

    English essays of 120 words and Korean ones of 90, by turns. The command is `scan --json`, from start to end.
    """
    timings = {}
    for count in inputs.sizes(30, 300):
        folder = inputs.class_of([inputs.text(*_SHORT_ESSAYS[number % 2]) for number in range(count)])
        timings[f"{count} essays"] = [command("scan", folder, "--json")[0], *window("whole_class", folder)]
    yield from _with_ratios(("Command", "Window, all verdicts", "Window, with the alike pairs"), timings)


def cancel(inputs: Inputs) -> Rows:
    """Cancel.

    From the click until the last of the job's threads has ended.
    """
    inputs.stored_scans(300)
    given = inputs.essay(5000), inputs.essay(1000), inputs.class_of([inputs.text(500) for _ in range(30)])
    jobs = ("An essay of 5,000 words", "The drops of 1,000 words", "300 PDFs", "A class of 30")
    names = ["An essay while the models load", *(f"{job}, after {delay} s" for job, delay in product(jobs, _DELAYS))]
    yield from zip(names, window("cancel", *given, inputs.folder / "reports", _DELAYS), strict=True)


def formats(inputs: Inputs) -> Rows:
    """Reading a file.

    The command is `text`, from start to end. A sheet or an archive holds one essay.
    """
    paths: dict[str, tuple[Path, int]] = {}
    for words in inputs.sizes(500, 20_000):
        paths |= {f"{path.suffix}, {words:,} words": (path, words) for path in in_every_format(inputs.essay(words))}
    real = sorted(inputs.files.glob("*.hwp*"), key=lambda path: path.stat().st_size) if inputs.files else []
    paths |= {f"{path.suffix}, the largest real file": (path, 1) for path in real}
    opened = window("open_files", *(path for path, _ in paths.values()))
    for (name, (path, words)), in_window in zip(paths.items(), opened, strict=True):
        timing, text = command("text", path)
        assert len(text.split()) > 0.9 * words, f"Text is missing from {name}"
        yield from ((f"{name}: command", timing), (f"{name}: window", in_window))


def heat_map(inputs: Inputs) -> Rows:
    """The heat map.

    Display only: the real drops of a 500-word essay are repeated.
    """
    _, copies = inputs.sizes(1, 40)
    yield f"{500 * copies:,} words", window("heat_map", inputs.essay(500), copies)[0]


def stored(inputs: Inputs) -> Rows:
    """A stored scan.

    Storage and display only: six real results of 500-word essays are repeated, and no pairs are stored.
    The command is `scan --save --json` on the same folder, from start to end; it reads every file and checks none.
    """
    counts = inputs.sizes(30, 1000)
    for count, folder, place in zip(counts, inputs.stored_scans(*counts), (1, 0), strict=True):
        timings = [command("scan", folder, "--save", "--json")[0], *window("stored", place)]
        names = ("command", "window, opening it", "window, its scatter")
        yield from zip((f"{count:,} essays: {name}" for name in names), timings, strict=True)


def reports(inputs: Inputs) -> Rows:
    """Reports.

    From a stored scan, in which six real results of 500-word essays are repeated.
    The command is `scan --save --json` with both tables and every PDF, from start to end.
    """
    counts = inputs.sizes(30, 1000)
    for count, folder, place in zip(counts, inputs.stored_scans(*counts), (1, 0), strict=True):
        xlsx, csv, one, pdfs = (f"{folder} report{suffix}" for suffix in (".xlsx", ".csv", ".pdf", "s"))
        timings = window("reports", place, ("xlsx", xlsx), ("csv", csv), ("chosen", one), ("every", pdfs))
        names = ("XLSX", "CSV", "one PDF", "every PDF")
        yield from zip((f"{count:,} essays: window, {name}" for name in names), timings, strict=True)
        if place:
            every = "--xlsx", xlsx, "--csv", csv, "--pdf", f"{pdfs} again", "--pdf-all"
            yield f"{count} essays: command", command("scan", folder, "--save", "--json", *every)[0]


def _with_ratios(names: Sequence[str], by_size: dict[str, list[Timing]]) -> Rows:
    for name, *timings in zip(names, *by_size.values(), strict=True):
        yield from ((f"{name}: {size}", timing) for size, timing in zip(by_size, timings, strict=True))
        yield f"{name}: ratio", Ratio(*timings)


PARTS: dict[str, Callable[[Inputs], Rows]] = {
    "start": start,
    "essay": essay,
    "class": whole_class,
    "cancel": cancel,
    "formats": formats,
    "heat-map": heat_map,
    "stored": stored,
    "reports": reports,
}

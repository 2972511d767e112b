"""A scan as lines for a person to read."""

from collections.abc import Iterator, Sequence

from detector_app.cli.terminal import show
from detector_app.engine.result import Result
from detector_app.reports.summary import chance_words, student_label, summary_counts, textless_notes
from detector_app.scans.model import Pair, Row
from detector_app.scans.summary import summarise
from detector_app.signals.base import Signal
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import signal_words, verdict_words


def show_row(row: Row, first: str, *others: str) -> None:
    """A sheet's row is nobody's until its student is named."""
    student = f" ({row.source.cell})" if row.source.cell else ""
    show(f"{row.source.id}{student}: {first}", *others)


def result_lines(say: Wording, result: Result) -> Iterator[str]:
    words = verdict_words(say, result)
    yield from (words.headline, words.meaning, words.error_rate, words.next_step, *textless_notes(say, words))
    for signal in Signal if result.readings else ():
        row = signal_words(say, result, signal)
        yield f"- {row.name}{f' ({row.model})' if row.model else ''}: {row.effect}"
    if drops := result.drops:
        yield say("drops.caption", scorer=drops.model)
        yield " ".join(f"{word.span.of(result.essay.original)}[{word.drop:.1f}]" for word in drops.words)


def summary_lines(say: Wording, rows: Sequence[Row]) -> Iterator[str]:
    summary = summarise(rows)
    yield say("command.summary")
    yield from (f"{count:>3}  {name}" for name, count in summary_counts(say, summary))
    yield chance_words(say, summary)


def pair_lines(say: Wording, rows: Sequence[Row], pairs: Sequence[Pair]) -> Iterator[str]:
    yield say("command.pairs" if pairs else "command.no_pairs")
    names = {row.key: student_label(row.source) for row in rows}
    for pair in pairs:
        values = {"first": names[pair.first], "second": names[pair.second], "similarity": f"{pair.similarity:.2f}"}
        yield say("command.copy" if pair.copy else "command.pair", **values)

"""Rates with their confidence intervals, as lines of a Markdown table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import fmean

from scipy.stats import binomtest, sem

from detector_app.lab.splits import Item
from detector_app.verdict.decide import Outcome, Verdict

Judged = Sequence[tuple[Item, Verdict]]
VERDICT_COLUMNS = ("Texts", "`likely_ai`", "`no_signs`")


def line(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def table(title: str, columns: Sequence[str], lines: Iterable[str]) -> Iterator[str]:
    yield from (f"\n### {title}\n", line(*columns), "|" + "---|" * len(columns), *lines)


def rate(hits: Sequence[bool]) -> str:
    """With Wilson's 95% interval."""
    low, high = binomtest(sum(hits), len(hits)).proportion_ci(method="wilson")
    return f"{sum(hits)}/{len(hits)}, {sum(hits) / len(hits):.1%} ({100 * low:.1f}–{100 * high:.1f})"


def mean_with_interval(shares: Sequence[float]) -> str:
    return f"{fmean(shares):.1%} ± {196 * sem(shares):.1f} of {len(shares)} essays"


def verdict_lines(judged: Judged, name: Callable[[Item], str | None]) -> Iterator[str]:
    """A line for each name. Texts that were not assessed, or that have no name, are left out."""
    groups = defaultdict(list)
    for item, verdict in judged:
        if verdict.outcome != Outcome.NOT_ASSESSED and (group := name(item)):
            groups[group].append(verdict.outcome)
    for group, outcomes in sorted(groups.items()):
        clear = outcomes.count(Outcome.NO_SIGNS) / len(outcomes)
        yield line(group, rate([outcome == Outcome.LIKELY_AI for outcome in outcomes]), f"{clear:.1%}")

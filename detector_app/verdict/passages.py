"""Which passages are flagged."""

from collections.abc import Sequence

SWITCH_COST = 0.5


def flag_passages(scores: Sequence[float], threshold: float) -> tuple[bool, ...]:
    """The best division into flagged and unflagged runs, where each change of author has a cost.

    One passage is little evidence, so it follows its neighbours unless it clearly differs from them.
    """
    # How much better the best division so far is when it ends flagged than when it does not.
    leads, lead = [], 0.0
    for score in scores:
        lead = max(-SWITCH_COST, min(lead, SWITCH_COST)) + score - threshold
        leads.append(lead)
    flags: list[bool] = []
    for lead in reversed(leads):
        flags.append(flags[-1] if flags and abs(lead) <= SWITCH_COST else lead > 0)
    return tuple(reversed(flags))

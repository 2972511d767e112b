"""Printing text that may come from a student."""

import sys
from collections.abc import Sequence

import regex


def show(first: str, *others: str) -> None:
    print(_block(first, others), flush=True)


def tell(first: str, *others: str) -> None:
    """On standard error, which leaves standard output to the results."""
    print(_block(first, others), file=sys.stderr)


def _block(first: str, others: Sequence[str]) -> str:
    """Control characters are dropped: a file's name or text must not give the terminal orders."""
    return "\n".join(regex.sub(r"\p{Cc}", " ", line) for line in [first, *(f"  {line}" for line in others if line)])

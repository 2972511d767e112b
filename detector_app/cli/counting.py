"""Counts on the command line: as arguments, and as progress."""

import sys
from argparse import ArgumentTypeError


def positive(argument: str) -> int:
    if not (argument.isdecimal() and int(argument) > 0):
        raise ArgumentTypeError("must be a whole number above 0")
    return int(argument)


def show_count(name: str, done: int, total: int) -> None:
    """On a terminal's standard error, in one line that is wiped at the end."""
    if sys.stderr.isatty():
        print(f"\r{f'{name} {done}/{total}' if done < total else '':40}\r", end="", file=sys.stderr, flush=True)

"""Lays out what an encoder and a decoder read, so that one call of BART deletes every word in turn.

A deletion mostly changes the states of the tokens beside it. So the intact text is read once, and each word adds a
branch: its neighbours again, closed up over the gap, which see the intact states of all else but never the word's.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.int64]
Sight = NDArray[np.bool_]

_BEFORE, _AFTER = 1, 1
"""How many tokens on either side of a gap are read again. A second one after it is closer, and 15% slower."""


@dataclass(frozen=True)
class Layout:
    """Rows of tokens with their positions. A `Sight` says, for each row, which rows it attends to."""

    source: Rows
    source_positions: Rows
    source_sight: Sight
    decoder: Rows
    decoder_positions: Rows
    decoder_sight: Sight
    cross_sight: Sight

    def arrays(self) -> tuple[NDArray[Any], ...]:
        return tuple(vars(self).values())


def plain(source: Rows, decoder: Rows) -> Layout:
    """The usual way: all of the source is seen, and the decoder sees what came before."""
    n, m = len(source), len(decoder)
    return Layout(
        source, np.arange(n), np.ones((n, n), bool), decoder, np.arange(m), np.tri(m, dtype=bool), np.ones((m, n), bool)
    )


def branched(source: Rows, source_words: Rows, decoder: Rows, decoder_words: Rows) -> Layout:
    """`plain`, followed by a branch for each word. The last rows of the decoder predict the words' tokens, in order.

    `source_words` has each token's word, and `decoder_words` the word that each row predicts; -1 stands for none.
    """
    words, starts, lengths = np.unique(source_words, return_index=True, return_counts=True)
    words, starts, lengths = (array[words >= 0] for array in (words, starts, lengths))
    offsets = np.arange(-_BEFORE, _AFTER)
    closed_up = starts[:, None] + offsets
    near = closed_up + (offsets >= 0) * lengths[:, None]
    inside = (near >= 0) & (near < len(source))
    rows = np.r_[: len(source), near[inside]]
    branch = np.r_[np.full(len(source), -1), np.broadcast_to(words[:, None], near.shape)[inside]]

    # One line for each word, and a last one for the intact text.
    own = branch == np.r_[words, -1][:, None]
    sight = own | (branch == -1)
    for line, (first, length) in enumerate(zip(starts, lengths, strict=True)):
        sight[line, max(first - _BEFORE, 0) : min(first + length + _AFTER, len(source))] = False

    def sight_of(branches: Rows) -> Sight:
        lines: Sight = sight[np.where(branches < 0, -1, np.searchsorted(words, branches))]
        return lines

    steps = np.r_[: len(decoder), np.flatnonzero(decoder_words >= 0)]
    step_branch = np.r_[np.full(len(decoder), -1), decoder_words[decoder_words >= 0]]
    same = step_branch[:, None] == step_branch
    intact_prefix = (step_branch == -1) & (decoder_words[steps] != step_branch[:, None])
    return Layout(
        source[rows],
        np.r_[: len(source), closed_up[inside]],
        sight_of(branch),
        decoder[steps],
        steps,
        (same | intact_prefix) & (steps <= steps[:, None]),
        sight_of(step_branch),
    )

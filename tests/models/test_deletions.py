import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from detector_app.models.deletions import branched, plain


@given(st.lists(st.integers(1, 4), min_size=1, max_size=9), st.integers(0, 1), st.integers(0, 1), st.integers(1, 2))
def test_each_branch_sees_the_text_once_without_its_word(lengths, before, after, start):
    owners = np.repeat(np.arange(len(lengths)) * 2, lengths)
    source = np.arange(before + len(owners) + after)
    tokens = source[before : before + len(owners)]
    decoder = np.r_[100 : 100 + start, tokens[:-1]]
    layout = branched(source, np.r_[[-1] * before, owners, [-1] * after], decoder, np.r_[[-1] * (start - 1), owners])

    for whole, intact in zip(layout.arrays(), plain(source, decoder).arrays(), strict=True):
        assert (whole[tuple(map(slice, intact.shape))] == intact).all()
        assert whole.ndim == 1 or whole[: len(intact)].sum() == intact.sum()
    for row, (token, owner) in enumerate(zip(tokens, owners, strict=True), len(decoder)):
        seen = layout.cross_sight[row]
        assert sorted(layout.source[seen]) == sorted(set(source) - set(tokens[owners == owner]))
        again = np.flatnonzero(seen & (np.arange(len(seen)) >= len(source)))
        assert (layout.source_sight[again] == seen).all()
        assert (np.diff(layout.source_positions[again]) == 1).all()
        assert sorted(layout.decoder[layout.decoder_sight[row]]) == sorted(decoder[: start + token - before])

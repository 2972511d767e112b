import pytest

from detector_app.reports.summary import chance_words
from detector_app.scans.summary import Summary
from detector_app.wording.catalogue import Wording


@pytest.mark.parametrize(("expected", "words"), [(0.0001, "1 in 100 "), (0.125, "1 in 8 "), (2.46, "about 2.5 of")])
def test_flags_by_chance_are_told_without_small_fractions(expected, words):
    assert words in chance_words(Wording("en"), Summary({}, 0, 0, expected))

import json
from pathlib import Path

import pytest
from hypothesis import example, given, strategies

from detector_app.models.registry import BART, XLMR
from detector_app.models.tokenising import load_tokeniser, whole_tokeniser

AWKWARD = [*"aab.!0ㅋ가똠😀▁ \n\u200b\u0301\ufb01\u1100\u1161\u0e33\U00020000\x00", "<mask>", "<unk>", "</s>"]


@pytest.mark.parametrize("spec", [XLMR, BART], ids=lambda spec: spec.key)
def test_the_tokens_are_exactly_those_of_the_librarys_own_loading(models, spec):
    stored = (models.find(spec).path / "tokenizer.json").read_text("utf-8")
    ours, whole = load_tokeniser(stored), whole_tokeniser(stored)
    assert spec is BART or type(ours) is not type(whole)
    for file in (Path(__file__).parents[2] / "corpus").rglob("*.jsonl"):
        text = json.loads(file.read_text("utf-8").partition("\n")[0]).get("text", "")[:400]
        assert ours(text) == whole(text)

    @given(strategies.text() | strategies.lists(strategies.sampled_from(AWKWARD)).map("".join))
    @example("." * 37)
    def same(text):
        assert ours(text) == whole(text)

    same()

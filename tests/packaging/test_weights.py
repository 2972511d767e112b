"""Storing a vocabulary table as its difference from a like one."""

import zlib

import numpy as np
import onnx
import pytest

from host import files_in
from pack_weights import pack
from unpack_weights import unpack


def rounded(weights, limit):
    return np.rint(weights / np.abs(weights).max(1, keepdims=True) * limit).astype(np.int8)


def export(folder, **graphs):
    folder.mkdir(parents=True)
    for name, tensors in graphs.items():
        tensors = [onnx.numpy_helper.from_array(array, key) for key, array in tensors.items()]
        model = onnx.helper.make_model(onnx.helper.make_graph([], name, [], [], tensors))
        onnx.save(model, folder / f"{name}.onnx", save_as_external_data=True, location=f"{name}.data")


def contents(folder):
    return {str(file): (folder / file).read_bytes() for file in files_in(folder)}


@pytest.fixture
def folder(tmp_path):
    """With tables in another file, in the same file, and of the same shape but unrelated."""
    random = np.random.default_rng(0)
    first, second, unrelated = (random.normal(size=(words, 96)) for words in (5000, 3000, 5000))
    smoothing = random.uniform(0.5, 2, 96)
    export(
        tmp_path / "xlm-r" / "1",
        lower={"word_embeddings.integers": rounded(first, 127)},
        upper={"bias": random.normal(size=500), "head.decoder.integers": rounded(first * smoothing, 63).T},
    )
    score = {"embed_tokens.integers": rounded(second, 127), "lm_head.integers": rounded(second * smoothing, 63).T}
    export(tmp_path / "bart" / "1", score=score)
    export(tmp_path / "mpnet" / "1", embed={"word_embeddings.integers": rounded(unrelated, 127)})
    return tmp_path


def test_the_same_bytes_come_back_from_far_fewer(folder):
    before = contents(folder)
    pack(folder, ["xlm-r", "bart", "mpnet"])
    packed = contents(folder)
    assert not [name for name in packed if name.endswith(".data")]
    for name, share in (("xlm-r/1/upper.data", 0.3), ("bart/1/score.data", 0.7)):
        assert len(packed[f"{name}.packed"]) < share * len(zlib.compress(before[name]))
    unpack(folder)
    assert contents(folder) == before


def test_a_table_that_does_not_come_back_is_not_put_in_place(folder):
    pack(folder, ["xlm-r"])
    factors = folder / "xlm-r/1/upper.data.factors"
    np.ones_like(np.fromfile(factors, np.float32)).tofile(factors)
    with pytest.raises(ValueError, match="did not come back"):
        unpack(folder)
    assert not (folder / "xlm-r/1/upper.data").exists()

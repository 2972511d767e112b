"""Exports a model to ONNX and compares the result with PyTorch. It runs in a process of its own."""

import io
import json
import sys
import tomllib
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from tokenizers import Tokenizer

from detector_app.models.graphs import TorchRun, load_graphs
from detector_app.models.inference import Embedder, Floats, Model, Scorer, build_model
from detector_app.models.installed import MISMATCH_STATUS
from detector_app.models.quantising import quantise
from detector_app.models.registry import MODELS, Kind, ModelSpec
from detector_app.models.sessions import Sessions
from detector_app.paths import resource
from detector_app.text.segments import words

TOLERANCE = 0.15
"""The largest error accepted, as a share of the spread of PyTorch's values."""

_MASKS = ("<mask>", "[MASK]")


class ExportMismatch(Exception):
    """The exported model does not compute what the original does."""


def _readings(model: Model, purpose: str) -> Floats:
    """The embeddings or the drops of the built-in sentences."""
    probes = tomllib.loads(resource("probes", "export.toml").read_text("utf-8"))
    readings = []
    for text in (text for language in model.spec.languages for text in probes[language][purpose]):
        if isinstance(model, Embedder):
            readings.append(model.embed(text))
        elif isinstance(model, Scorer):
            spans = words(text)
            readings += [model.drops(text, spans, range(first, len(spans), 8)) for first in (0, 3, 6)]
            if purpose == "check":
                readings.append(model.lone_drops(text, spans, 0))
            model.similarity(text, text)  # The quantiser must also see a text with nothing deleted.
    return np.concatenate(readings)


def _check_tokens(model: Model, source: Path) -> None:
    """With another model's tokenizer the export would still agree with PyTorch, and every score would be noise."""
    tokenizer = Tokenizer.from_str((source / "tokenizer.json").read_text("utf-8"))
    if model.spec.kind is Kind.ENCODER and tokenizer.id_to_token(model.spec.tokens.mask) not in _MASKS:
        raise ValueError("The tokenizer has no mask token where this model has it")
    known = json.loads((source / "config.json").read_bytes())["vocab_size"]
    if tokenizer.get_vocab_size(with_added_tokens=False) > known:
        raise ValueError("The tokenizer has tokens that the model has not")


def _write(graph: torch.nn.Module, example: tuple[torch.Tensor, ...], path: Path) -> None:
    names = [f"in{i}" for i in range(len(example))]
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # The tracer's doubts are settled by the comparison.
        torch.onnx.export(
            graph,
            example,
            buffer,
            input_names=names,
            dynamic_axes={
                name: {axis: f"{name}_{axis}" for axis in range(tensor.dim())}
                for name, tensor in zip(names, example, strict=True)
            },
            opset_version=20,
            dynamo=False,
        )
    # Weights in a file of their own are mapped, so unused rows of the vocabulary take no memory.
    onnx.save(
        onnx.load_from_string(buffer.getvalue()),
        path,
        save_as_external_data=True,
        location=f"{path.stem}.data",
    )


@torch.no_grad()
def export(spec: ModelSpec, source: Path, target: Path) -> float:
    """Writes the graphs and the tokenizer into `target`, and returns the error against PyTorch."""
    tokenizer = (source / "tokenizer.json").read_text("utf-8")
    graphs = load_graphs(spec.kind, source)
    original = build_model(spec, "", tokenizer, TorchRun(graphs))
    _check_tokens(original, source)
    expected = _readings(original, "check")
    inputs: dict[str, list[tuple[torch.Tensor, ...]]] = {name: [] for name in graphs}

    def recording(graph: str, *arrays: Any) -> Floats:
        inputs[graph].append(tuple(map(torch.from_numpy, arrays)))
        return original.run(graph, *arrays)

    _readings(replace(original, run=recording), "fit")
    for name, graph in graphs.items():
        quantise(graph, inputs[name])
        _write(graph, inputs[name][0], target / f"{name}.onnx")
    (target / "tokenizer.json").write_text(tokenizer, "utf-8")
    actual = _readings(replace(original, run=Sessions(target)), "check")
    error = float(np.sqrt(np.mean((actual - expected) ** 2)) / expected.std())
    if not error <= TOLERANCE:
        raise ExportMismatch(f"{error:.3f}")
    return error


if __name__ == "__main__":
    try:
        print(export(MODELS[sys.argv[1]], Path(sys.argv[2]), Path(sys.argv[3])))
    except ExportMismatch:
        sys.exit(MISMATCH_STATUS)

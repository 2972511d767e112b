"""Exports a trained network to ONNX and compares the result with PyTorch."""

import io
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from detector_app.errors import AppError
from detector_app.lab.metric.training import TrainedMetric
from detector_app.models.inference import Floats
from detector_app.signals.metric import graph_path, load_metric

TOLERANCE = 1e-4
"""The largest difference in a distance that is accepted."""


def to_onnx(metric: TrainedMetric, pairs: Sequence[tuple[Floats, Floats]]) -> tuple[bytes, float]:
    """The graph, and its largest error on `pairs` when it is run as the app runs it."""
    names = ["in0", "in1"]
    buffer: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):  # The tracer's doubts are settled by the comparison.
        torch.onnx.export(
            metric.network,
            tuple(torch.tensor(sentences, dtype=torch.float32) for sentences in pairs[0]),
            buffer,
            input_names=names,
            dynamic_axes={name: {0: f"{name}_sentences"} for name in names},
            opset_version=20,
            dynamo=False,
        )
    with tempfile.TemporaryDirectory() as scratch:
        graph_path(Path(scratch), "draft").write_bytes(buffer.getvalue())
        exported = load_metric(Path(scratch), "draft")
        errors = [abs(exported(*pair) - metric(*pair)) for pair in pairs]
    if not all(error <= TOLERANCE for error in errors):
        raise AppError("metric_mismatch")
    return buffer.getvalue(), max(errors)

"""Runs exported graphs with ONNX Runtime, one thread to a call and the calls side by side."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

# As it is imported, ONNX Runtime starts an uploader to Microsoft and stores a device id, unless this is already set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.models.inference import Floats

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_LOADING = threading.Lock()


@cache
def _set_up_the_runtime() -> None:
    """All graphs share one pool of working memory. With a pool each, their peaks would add up."""
    onnxruntime.disable_telemetry_events()  # For builds that trace to Windows instead.
    pool = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(pool, None)


class Sessions:
    """The graphs in one folder, each loaded when it is first run."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._loaded: dict[str, onnxruntime.InferenceSession] = {}

    def __call__(self, graph: str, *inputs: Any) -> Floats:
        if graph not in self._loaded:
            with _LOADING:
                self._loaded[graph] = self._loaded.get(graph) or self._load(graph)
        output: Floats = self._loaded[graph].run(None, {f"in{i}": x for i, x in enumerate(inputs)})[0]
        return output

    def _load(self, graph: str) -> onnxruntime.InferenceSession:
        _set_up_the_runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # No two passages have one shape, and its blocks take 0.4 GB more.
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.log_severity_level = 3
        try:
            return onnxruntime.InferenceSession(self._folder / f"{graph}.onnx", options, ["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise AppError("model_damaged", str(self._folder)) from error


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item], cancel: CancelToken) -> Iterator[_Result]:
    """Results in order. Whole calls on each core are faster than one call spread over all of them."""

    def unless_cancelled(item: _Item) -> _Result:
        cancel.check()
        return work(item)

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 6)) as pool:
        yield from pool.map(unless_cancelled, items)

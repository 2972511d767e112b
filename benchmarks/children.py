"""Runs the command line or the window as a child process, and watches its memory."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil

_SAMPLE_SECONDS = 0.05


@dataclass(frozen=True)
class Timing:
    """`megabytes` is the most that the process and its children have held so far."""

    seconds: float
    megabytes: float
    stall: float | None = None

    @property
    def cells(self) -> tuple[str, ...]:
        return f"{self.seconds:.2f}", f"{self.megabytes:.0f}", "" if self.stall is None else f"{1000 * self.stall:.0f}"


@dataclass(frozen=True)
class Ratio:
    small: Timing
    large: Timing

    @property
    def cells(self) -> tuple[str, ...]:
        return f"{self.large.seconds / self.small.seconds:.1f} times", "", ""


def command(*arguments: object) -> tuple[Timing, str]:
    """`essaylens` from start to end, and what it printed."""
    start = time.time()
    output, memory = _run("detector_app.cli.main", *arguments)
    return Timing(time.time() - start, max(memory.values())), output


def window(scene: str, *arguments: object) -> list[Timing]:
    """Each step of that function in `scenes`."""
    output, memory = _run("benchmarks.scenes", time.time(), scene, json.dumps(arguments, default=str))
    return [
        Timing(end - start, max(held for when, held in memory.items() if when <= end + _SAMPLE_SECONDS), stall)
        for start, end, stall in map(json.loads, output.splitlines())
    ]


def _run(module: str, *arguments: object) -> tuple[str, dict[float, float]]:
    """Its output, and its megabytes by the time."""
    words, memory = [sys.executable, "-m", module, *map(str, arguments)], {}
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        while child.returncode is None:
            with suppress(psutil.NoSuchProcess):
                process = psutil.Process(child.pid)
                memory[time.time()] = sum(one.memory_info().rss for one in (process, *process.children(True))) / 1e6
            with suppress(subprocess.TimeoutExpired):
                output, notices = child.communicate(timeout=_SAMPLE_SECONDS)
    if child.returncode:
        raise RuntimeError(f"{words} ended with status {child.returncode}:\n{notices.decode(errors='replace')}")
    return output.decode(), memory

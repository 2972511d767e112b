"""Runs the readers in a child process, so that a crash, a hang or a hunger for memory costs only one file."""

import atexit
import logging
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cache
from typing import IO, cast

import psutil

from detector_app.cancel import CancelToken
from detector_app.documents.kinds import Kind
from detector_app.documents.limits import MAX_READER_MEMORY, MAX_READER_SECONDS, check_limit
from detector_app.documents.tables import Table
from detector_app.errors import AppError

_POLL_SECONDS = 0.1
_MEMORY_AT_REST = 100_000_000


class ReaderProcess:
    """Started by the first file, kept for the next, and replaced after a failure. Reads one file at a time."""

    def __init__(self, seconds: float = MAX_READER_SECONDS, memory: int = MAX_READER_MEMORY) -> None:
        self.seconds, self.memory = seconds, memory
        self.process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()

    def read(self, kind: Kind, data: bytes, cancel: CancelToken) -> str | list[Table]:
        while not self._turn.acquire(timeout=_POLL_SECONDS):
            cancel.check()
        try:
            reply = self._ask(kind, data, cancel)
        finally:
            self._turn.release()
        if isinstance(reply, AppError):
            raise reply
        return reply

    def rest(self) -> None:
        """After a batch of files. A reader that has grown, as one for Korean PDFs does, makes room for the models."""
        if self._turn.acquire(blocking=False):
            if self.process and _memory_of(self.process) > _MEMORY_AT_REST:
                self.stop()
            self._turn.release()

    def stop(self) -> None:
        if process := self.process:
            self.process = None
            process.kill()
            with suppress(OSError), process:  # Closes the pipes, and waits.
                pass

    def _ask(self, kind: Kind, data: bytes, cancel: CancelToken) -> str | list[Table] | AppError:
        process = self._running()
        deadline, memory = time.monotonic() + self.seconds, 0
        with ThreadPoolExecutor(1) as thread:
            reply = thread.submit(_exchange, process, kind, data)
            try:
                while not wait([reply], _POLL_SECONDS).done:
                    cancel.check()
                    check_limit(time.monotonic(), deadline)
                    check_limit(memory := _memory_of(process), self.memory)
                answer = reply.result()
            except BaseException:
                logging.getLogger(__name__).warning("The %s reader was stopped (status %s)", kind.name, process.poll())
                self.stop()
                raise
        if memory > self.memory / 2:  # What it does not give back would be missed by the next file, and by the models.
            self.stop()
        return answer

    def _running(self) -> subprocess.Popen[bytes]:
        if self.process is None or self.process.poll() is not None:
            self.stop()
            self.process = subprocess.Popen(
                # -P: the working folder may be full of students' files, and none of them is to be imported.
                # -I, as the installers start the app: nor is anything from another Python on the computer.
                [sys.executable, "-I" if sys.flags.isolated else "-P", "-m", "detector_app.documents.child"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,  # A library's complaint may quote the essay.
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        return self.process


def _exchange(process: subprocess.Popen[bytes], kind: Kind, data: bytes) -> str | list[Table] | AppError:
    requests, replies = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
    try:
        pickle.dump((kind, data), requests)
        requests.flush()
        return cast(str | list[Table] | AppError, pickle.load(replies))
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise AppError("damaged") from error


def _memory_of(process: subprocess.Popen[bytes]) -> int:
    """With its children, since on Windows a virtual environment's python.exe only launches the real one."""
    with suppress(psutil.NoSuchProcess):
        launched = psutil.Process(process.pid)
        return sum(member.memory_info().rss for member in (launched, *launched.children()))
    return 0


@cache
def shared_reader() -> ReaderProcess:
    reader = ReaderProcess()
    atexit.register(reader.stop)
    return reader

import subprocess
import sys

import psutil
import pytest

from detector_app.cancel import Cancelled, CancelToken
from detector_app.documents.isolation import ReaderProcess, shared_reader
from detector_app.documents.kinds import Kind
from detector_app.documents.sheets import propose_columns
from detector_app.documents.sources import read_text
from detector_app.errors import AppError

PAGE = b"<p>words</p>"


class WhileWaiting(CancelToken):
    """Does something whenever the reader is waited for."""

    def __init__(self, action):
        super().__init__()
        self.check = action


@pytest.fixture
def reader():
    started = ReaderProcess()
    assert started.read(Kind.HTML, PAGE, CancelToken()) == "words\n"
    yield started
    started.stop()


def test_one_process_serves_good_and_bad_files(reader):
    process = reader.process
    with pytest.raises(AppError, match="damaged"):
        reader.read(Kind.PDF, b"%PDF-1.7", CancelToken())
    assert reader.read(Kind.HTML, PAGE, CancelToken()) == "words\n"
    assert reader.process is process


@pytest.mark.parametrize(
    ("fault", "raised"),
    [("crash", "damaged"), ("seconds", "too_large"), ("memory", "too_large"), ("cancel", None)],
)
@pytest.mark.parametrize("data", [PAGE, PAGE * 100_000], ids=["small", "fills the pipe"])
def test_a_stuck_reader_fails_one_file(reader, monkeypatch, fault, raised, data):
    process, cancel = reader.process, CancelToken()
    psutil.Process(process.pid).suspend()
    with monkeypatch.context() as patch:
        if fault == "crash":
            cancel = WhileWaiting(process.kill)
        elif fault == "cancel":
            cancel.cancel()
        else:
            patch.setattr(reader, fault, 0)
        with pytest.raises(AppError if raised else Cancelled, match=raised):
            reader.read(Kind.HTML, data, cancel)
    assert process.returncode is not None
    assert reader.read(Kind.HTML, PAGE, CancelToken()) == "words\n"


@pytest.mark.parametrize(
    ("name", "forbidden"), [("a.html", "socket."), ("a.txt", "subprocess."), ("a.jsonl", "subprocess.")]
)
def test_no_socket_and_for_plain_text_no_process(tmp_path, name, forbidden):
    (tmp_path / name).write_text('{"text": "words"}')
    script = f"""
import os, pathlib, sys
sys.addaudithook(lambda event, _: event.startswith({forbidden!r}) and os._exit(9))
from detector_app.documents.sources import read_text
assert "words" in read_text(pathlib.Path(sys.argv[1]))
"""
    done = subprocess.run([sys.executable, "-W", "error", "-c", script, tmp_path / name], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


@pytest.mark.parametrize("read", [read_text, propose_columns])
def test_cancel_reaches_a_stuck_reader(tmp_path, read):
    (tmp_path / "a.csv").write_text("essay\nwords\n")
    assert read(tmp_path / "a.csv")
    process = shared_reader().process
    psutil.Process(process.pid).suspend()

    def cancel_once_asked():
        if shared_reader()._turn.locked():
            raise Cancelled

    with pytest.raises(Cancelled):
        read(tmp_path / "a.csv", WhileWaiting(cancel_once_asked))
    assert process.returncode is not None


def test_a_reader_that_has_grown_large_is_not_kept(reader):
    process = psutil.Process(reader.process.pid)
    reader.memory = 1.9 * sum(one.memory_info().rss for one in (process, *process.children()))
    process.suspend()
    assert reader.read(Kind.HTML, PAGE, WhileWaiting(process.resume)) == "words\n"
    assert reader.process is None


def test_a_reader_that_has_grown_ends_with_its_batch(tmp_path, monkeypatch):
    (page := tmp_path / "essay.html").write_bytes(PAGE)
    shared_reader().stop()
    read_text(page)
    assert shared_reader().process
    monkeypatch.setattr("detector_app.documents.isolation._MEMORY_AT_REST", 1000)
    assert read_text(page) == "words\n"
    assert shared_reader().process is None

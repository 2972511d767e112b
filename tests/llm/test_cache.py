import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from detector_app.files import files_set_aside
from detector_app.llm.cache import ReplyCache
from detector_app.llm.endpoint import Endpoint
from detector_app.llm.prompts import Messages
from tests.limits import disk_of, read_only

ENDPOINT = Endpoint("http://localhost/v1", "m", "secret")
ASK = Messages("orders", "private essay")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "home" / "replies.sqlite"


def fetch(path, reply, endpoint=ENDPOINT, messages=ASK):
    return ReplyCache(path).fetch(endpoint, messages, lambda: reply)


def test_keyed_by_address_model_and_messages(path):
    assert fetch(path, "first") == fetch(path, "new", replace(ENDPOINT, api_key="other")) == "first"
    assert fetch(path, "new", replace(ENDPOINT, model="n")) == "new"
    assert fetch(path, "new", replace(ENDPOINT, base_url="http://localhost:1/v1")) == "new"
    assert fetch(path, "new", messages=replace(ASK, system="others")) == "new"


def test_the_file_is_private_and_holds_no_request(path):
    fetch(path, "reply")
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0
    assert b"private essay" not in path.read_bytes() and b"secret" not in path.read_bytes()
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)


def test_clear_erases_even_a_reply_on_its_way(path):
    fetch(path, "old", messages=Messages("a", "b"))
    cache = ReplyCache(path)
    cache.fetch(ENDPOINT, ASK, lambda: cache.clear() or "late")
    assert not list(path.parent.iterdir())
    assert fetch(path, "new") == "new"


def test_identical_requests_are_sent_once(cache):
    together, sent = threading.Barrier(8), []

    def ask(_):
        together.wait()
        return cache.fetch(ENDPOINT, ASK, lambda: sent.append(1) or "reply")

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(ask, range(8))) == {"reply"}
    assert len(sent) == 1


@pytest.mark.parametrize("kept", [0, 100], ids=["header", "pages"])
def test_a_damaged_file_is_kept_aside_until_the_replies_are_cleared(path, kept):
    fetch(path, "old")
    damaged = path.read_bytes()[:kept].ljust(path.stat().st_size, b"?")
    for _ in range(2):
        path.write_bytes(damaged)
        assert fetch(path, "first") == fetch(path, "second") == "first"
    assert [aside.read_bytes() for aside in files_set_aside(path)] == [damaged] * 2
    ReplyCache(path).clear()
    assert not list(path.parent.iterdir())


def test_a_lock_by_another_copy_costs_a_request_and_no_reply(path):
    fetch(path, "old")
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert fetch(path, "new") == "new"
    assert fetch(path, "new") == "old"


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_cache_that_cannot_grow_still_answers(path, fault):
    fetch(path, "old")
    before = path.read_bytes()
    script = f"""
import pathlib, sys
from detector_app.llm.cache import Endpoint, Messages, ReplyCache
cache = ReplyCache(pathlib.Path(sys.argv[1]))
for messages in ({ASK!r}, Messages("a", "b"), Messages("a", "b")):
    print(cache.fetch({ENDPOINT!r}, messages, lambda: "new" * 9000)[:3])
"""
    limit = disk_of(len(before)) if fault == "full" else read_only(path.parent)
    done = subprocess.run([*limit, sys.executable, "-c", script, path], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["old", "new", "new"]
    assert [file.read_bytes() for file in path.parent.iterdir()] == [before]


def test_a_newer_version_is_left_alone(path):
    fetch(path, "old")
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 2")
    before = path.read_bytes()
    assert fetch(path, "new") == "new"
    assert path.read_bytes() == before


def test_an_unwritable_place_costs_no_result(path):
    path.parent.touch()
    assert fetch(path, "reply") == "reply"

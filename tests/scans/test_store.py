import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from detector_app.engine.scatter import scatter_of
from detector_app.errors import AppError
from detector_app.scans.model import Plan, Student
from detector_app.scans.result_shape import _Prose
from detector_app.scans.store import Store
from detector_app.scans.summary import finding_of
from detector_app.signals.base import Signal
from detector_app.text.essay import prepare
from tests.servers import competent

FORMAT_1 = Path(__file__).with_name("format-1.sqlite")
"""Made from the model-written samples. Never make it anew: it stands for the scans that teachers have stored."""


@pytest.fixture
def stored(home):
    home.mkdir(exist_ok=True)
    return Path(shutil.copy(FORMAT_1, home / "scans.sqlite"))


def execute(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(statement)


def traces(home, *words):
    data = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    return [word for word in words if word.encode() in data]


def test_format_1_opens_whole(stored):
    store = Store.on_disk()
    (scan,) = store.scans()
    assert (scan.total, scan.due, scan.plan.assignment) == (5, 0, "학교생활에 대해 쓰시오.")
    korean, copy, english, short, empty = store.rows(scan.key)
    assert (korean.source.student, korean.note, korean.reviewed) == (Student("홍길동", "15", "1-3"), "면담함", True)
    assert (short.finding.reason, empty.error.code) == ("too_short", "no_text")
    assert [(pair.first, pair.second, pair.copy) for pair in store.pairs(scan.key)] == [(korean.key, copy.key, True)]
    for row in (korean, copy, english, short):
        # The stored `chance` counted the endpoint's signals too; only the local ones can accuse.
        assert replace(finding_of(store.evidence(row.key).result), chance=row.finding.chance) == row.finding
    evidence = store.evidence(korean.key)
    result = evidence.result
    assert (result.verdict.outcome, evidence.versions.app) == ("likely_ai", "0.1.0")
    assert sum(result.verdict.contributions.values()) == pytest.approx(result.verdict.score)
    assert all(result.shown(signal) for signal in Signal) and result.shown(Signal.REFERENCE).closest
    assert all(result.endpoint.generations.rewrites) and result.highlights
    assert scatter_of(result).cloud and scatter_of(result).continuation


@given(st.text("ab. \n\r*가\u1100\u1161\u200b…—😀\ud83d", max_size=60))
def test_every_character_keeps_its_place(text):
    prepared = prepare(text)
    opened = _Prose.of(prepared).restored(text).normalised
    assert opened.starts.tolist() == prepared.normalised.starts.tolist()
    assert opened.ends.tolist() == prepared.normalised.ends.tolist()


def test_a_newer_format_is_refused_untouched(stored):
    earlier = Store.on_disk()
    execute(stored, "PRAGMA user_version = 2")
    before = stored.read_bytes()
    for use in (Store.on_disk, lambda: earlier.set_note(1, "x")):
        with pytest.raises(AppError, match="scans_newer"):
            use()
    assert stored.read_bytes() == before


def test_damaged_files_are_kept_aside_until_everything_is_deleted(stored, home, replies):
    whole = stored.read_bytes()
    damaged = [b"not a database" * 99, whole[: len(whole) // 2], whole[:8192] + b"\xff" * (len(whole) - 8192)]
    for data in damaged:
        stored.write_bytes(data)
        with closing(Store.on_disk()) as store:
            assert (store.notice.code, store.scans()) == ("scans_set_aside", [])
    assert [path.read_bytes() for path in sorted(home.glob("scans.sqlite.damaged-*"))] == damaged
    store = Store.on_disk()
    assert store.notice is None
    store.delete_everything(replies)
    assert not list(home.glob("scans.sqlite.damaged-*"))


def test_a_damaged_result_costs_only_its_own_check(stored):
    execute(stored, "UPDATE results SET result = CAST('{}' AS BLOB) WHERE essay = 1")
    store = Store.on_disk()
    with pytest.raises(AppError, match="result_damaged"):
        store.evidence(1)
    assert [row.key for row in store.rows(1) if row.due] == [1]
    assert store.evidence(2).result.verdict.score


def test_deleting_leaves_no_trace(stored, group, samples, client, scripted_server, replies, home):
    scripted_server.handler = lambda request: f"{competent(request)} Kumquat."
    group.hand_in({"Zoe Quillfeather.txt": f"{samples['en']} The marmalade was an afterthought."})
    group.run(client)
    group.store.set_note(group.rows[0].key, "Ask about the zeppelin")
    words = ["marmalade", "Quillfeather", "zeppelin", "Kumquat"]
    assert traces(home, *words) == words
    group.store.delete(group.key, replies)
    assert traces(home, *words, "홍길동") == ["홍길동"]
    with pytest.raises(AppError, match="scan_deleted"):
        group.run()
    group.store.delete_everything(replies)
    assert not traces(home, "홍길동", samples["ko"][:12], samples["en"][:30])


def test_a_scan_that_is_deleted_while_it_runs_stores_nothing_more(group, replies, home):
    group.hand_in({"a.txt": "First.", "b.txt": "The marmalade."})
    group.scanner().read()
    rows = group.scanner().check()
    next(rows)
    Store.on_disk().delete(group.key, replies)
    with pytest.raises(AppError, match="scan_deleted"):
        next(rows)
    assert not traces(home, "marmalade")


def test_threads_and_copies_of_the_app_share_a_store():
    with ThreadPoolExecutor(4) as pool:
        stores = list(pool.map(lambda _: Store.on_disk(), range(2)))
        keys = list(pool.map(lambda n: stores[n % 2].create(Plan((Path("essays"),), str(n))), range(20)))
    assert [stores[0].scan(key).plan for key in keys] == [Plan((Path.cwd() / "essays",), str(n)) for n in range(20)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps the user's folder private")
def test_only_the_user_can_read_it(home):
    Store.on_disk()
    assert [path.stat().st_mode & 0o777 for path in (home, home / "scans.sqlite")] == [0o700, 0o600]


def test_a_home_that_cannot_be_written_is_a_clear_error(home):
    home.write_text("a file")
    with pytest.raises(AppError, match="cannot_write"):
        Store.on_disk()

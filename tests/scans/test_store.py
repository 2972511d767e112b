import sys
from concurrent.futures import ThreadPoolExecutor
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
from tests.scans.faults import traces
from tests.servers import competent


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


def test_threads_and_copies_of_the_app_share_a_store():
    with ThreadPoolExecutor(4) as pool:
        stores = list(pool.map(lambda _: Store.on_disk(), range(2)))
        keys = list(pool.map(lambda n: stores[n % 2].create(Plan((Path("essays"),), str(n))), range(20)))
    assert [stores[0].scan(key).plan for key in keys] == [Plan((Path.cwd() / "essays",), str(n)) for n in range(20)]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps the user's folder private")
def test_only_the_user_can_read_it(home):
    Store.on_disk()
    assert [path.stat().st_mode & 0o777 for path in (home, home / "scans.sqlite")] == [0o700, 0o600]

"""Two copies of the app at one store."""

import sqlite3
from contextlib import closing

from detector_app.engine.check import Engine
from detector_app.scans import database
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store
from tests.scans.faults import ended, refusal, started, traces

TOGETHER = """
from detector_app.cli.main import main
import detector_app.cli.scan
print(flush=True)
input()
sys.exit(main())
"""


def other_copy(group):
    return Scanner(Store.on_disk(), group.engine, group.key)


def test_processes_scan_into_one_store_and_resume_one_scan_twice(group, tmp_path):
    essays = {f"{n:02}.txt": f"I went to the park {n} times." for n in range(12)}
    group.hand_in(essays)
    group.scanner().read()
    group.store.set_note(1, "Seen the drafts")
    (tmp_path / "other.jsonl").write_text('{"text": "We stayed at home."}\n' * 12)
    paths = group.folder, group.folder, tmp_path / "other.jsonl"
    copies = [started(TOGETHER, "scan", path, "--save", "--json") for path in paths]
    for copy in copies:
        copy.stdout.readline()
    for copy in copies:
        print(file=copy.stdin, flush=True)
    first, second, third = map(ended, copies)
    assert first == second
    assert [(status, out.count("too_short")) for status, out, _ in (first, third)] == [(0, 12)] * 2
    assert [(scan.total, scan.due) for scan in group.store.scans()] == [(12, 0)] * 2
    assert [group.store.essay(row.key).original for row in group.rows] == list(essays.values())
    assert group.rows[0].note == "Seen the drafts"


def test_what_one_has_checked_the_other_does_not_check_again(group, monkeypatch):
    group.hand_in({"a.txt": "First.", "b.txt": "Second."})
    group.scanner().read()
    rows = group.scanner().check()
    next(rows)
    list(other_copy(group).check())
    checked = []
    monkeypatch.setattr(Engine, "check", lambda *arguments: checked.append(arguments))
    assert next(rows).finding.reason == "too_short"
    assert not checked


def test_a_local_result_does_not_replace_the_one_that_an_endpoint_has_added_to(group, samples, client, monkeypatch):
    group.hand_in({"a.txt": samples["en"]})
    group.scanner().read()

    def overtaken(engine, request, cancel):
        monkeypatch.setattr(Engine, "check", check)
        list(other_copy(group).check(client))
        return check(engine, request, cancel)

    check = Engine.check
    monkeypatch.setattr(Engine, "check", overtaken)
    (row,) = group.scanner().check()
    assert group.store.evidence(row.key).result.endpoint.generations.reference


def test_a_scan_that_is_deleted_while_it_runs_stores_nothing_more(group, replies, home):
    group.hand_in({"a.txt": "First.", "b.txt": "The marmalade."})
    group.scanner().read()
    rows = group.scanner().check()
    next(rows)
    Store.on_disk().delete(group.key, replies)
    assert refusal(next, rows) == refusal(group.store.evidence, 1) == "scan_deleted"
    assert refusal(group.store.add_texts, group.key, {"digest": "The marmalade."}) == "scan_deleted"
    assert not traces(home, "marmalade")


def test_a_store_that_the_other_copy_holds_is_busy_and_not_damaged(stored, monkeypatch):
    monkeypatch.setattr(database, "_BUSY_SECONDS", 0)
    store = Store.on_disk()
    with closing(sqlite3.connect(stored)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert refusal(Store.on_disk) == refusal(store.set_note, 1, "x") == "scans_busy"
    assert Store.on_disk().rows(1)[0].note == "면담함"

"""A store that is damaged, or from a newer release."""

import sqlite3
from contextlib import closing

import pytest

from detector_app.cli.main import main
from detector_app.models.installed import ModelFolder
from detector_app.scans.alike import alike_pairs
from detector_app.scans.store import Store
from detector_app.settings import Settings, save_settings
from tests.scans.faults import advised, refusal

PAGE = 4096


def execute(home, statement):
    with closing(sqlite3.connect(home / "scans.sqlite", isolation_level=None)) as database:
        return database.execute(statement).fetchall()


@pytest.fixture
def noted(group):
    group.hand_in({"Jane Doe.txt": "I went to the park.", "John Smith.txt": "We stayed at home."})
    group.run()
    group.store.set_note(1, "Seen the drafts")
    return group


def test_a_newer_format_is_refused_untouched(stored, home):
    earlier = Store.on_disk()
    execute(home, "PRAGMA user_version = 2")
    before = stored.read_bytes()
    assert refusal(Store.on_disk) == refusal(earlier.set_note, 1, "x") == "scans_newer"
    assert stored.read_bytes() == before


def test_damaged_files_are_kept_aside_until_everything_is_deleted(stored, home, replies):
    whole = stored.read_bytes()
    middle = len(whole) // PAGE // 2 * PAGE
    damaged = [bytes(100) + whole[100:], whole[:middle], whole[:middle] + b"\xff" * PAGE + whole[middle + PAGE :]]
    for data in damaged:
        stored.write_bytes(data)
        with closing(Store.on_disk()) as store:
            assert (advised(store.notice), store.scans()) == ("scans_set_aside", [])
    assert [path.read_bytes() for path in sorted(home.glob("scans.sqlite.damaged-*"))] == damaged
    store = Store.on_disk()
    assert store.notice is None
    store.delete_everything(replies)
    assert not list(home.glob("*damaged*"))


def test_damage_to_an_open_store_is_not_written_over_and_the_next_command_goes_on(stored, models, tmp_path, capsys):
    save_settings(Settings(language="ko"))
    with closing(Store.on_disk()) as store:
        stored.write_bytes(damaged := b"\xff" * 100 + stored.read_bytes()[100:])
        assert refusal(store.set_note, 1, "x") == "scans_damaged"
    (tmp_path / "a.txt").write_text("I went to the park.")
    assert main(["scan", str(tmp_path / "a.txt"), "--save", "--json"]) == 0
    (aside,) = stored.parent.glob("*damaged*")
    assert (aside.read_bytes(), str(aside) in capsys.readouterr().err) == (damaged, True)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE essays SET finding = x'7b' WHERE key = 1",
        "UPDATE essays SET finding = CAST(x'ff' AS TEXT) WHERE key = 1",
        "UPDATE essays SET source = x'ff' WHERE key = 1",
        "UPDATE results SET result = CAST('{}' AS BLOB) WHERE essay = 1",
        "UPDATE texts SET text = CAST('I went to the dark.' AS BLOB) WHERE size = 19",
    ],
)
def test_a_damaged_row_costs_only_its_own_check_also_the_second_time(noted, home, tmp_path, damage):
    before = noted.rows
    for _ in range(2):
        execute(home, damage)
        first, second = noted.rows
        assert (advised(first.error) if first.error else refusal(noted.store.evidence, 1)) == "result_damaged"
        assert (noted.rows[0].due, first.note, second) == (True, "Seen the drafts", before[1])
        assert alike_pairs(noted.store, ModelFolder(tmp_path / "none"), noted.key) == ()
        assert (noted.run(), noted.rows) == (1, before)
        assert noted.store.essay(1).original == "I went to the park."


def test_a_damaged_profile_is_stored_anew(group, samples, home):
    group.hand_in({"a.txt": samples["en"]})
    group.run()
    execute(home, "UPDATE profiles SET profile = x'00'")
    assert refusal(group.store.evidence, 1) == "result_damaged"
    assert group.run() == 1
    assert group.store.evidence(1).result.profile == group.engine.setup.profile("en")


def test_a_damaged_text_is_never_judged(noted, home):
    execute(home, "UPDATE texts SET text = CAST('I went to the dark.' AS BLOB) WHERE size = 19")
    execute(home, "UPDATE essays SET basis = NULL")
    (noted.folder / "Jane Doe.txt").unlink()
    noted.run()
    whole, damaged = noted.rows
    assert (advised(damaged.error), damaged.note, whole.error) == ("text_damaged", "Seen the drafts", None)


def test_a_scan_whose_own_record_is_damaged_still_opens_with_its_notes(noted, home):
    execute(home, "UPDATE scans SET plan = x'7b', pairs = x'7b', shared = 7, created = 'x'")
    execute(home, "UPDATE essays SET note = CAST(note || x'ff' AS BLOB) WHERE key = 1")
    assert [(scan.total, scan.damaged) for scan in noted.store.scans()] == [(2, True)]
    assert (noted.rows[0].note, noted.store.pairs(noted.key)) == ("Seen the drafts\ufffd", None)
    assert refusal(noted.run) == "plan_damaged"
    assert execute(home, "SELECT plan FROM scans") == [(b"{",)]

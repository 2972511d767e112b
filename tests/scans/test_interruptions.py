"""A scan that is killed, cancelled, or loses its disk."""

import json
import signal
import sys
from dataclasses import replace

import pytest

from detector_app.cancel import Cancelled
from detector_app.scans.alike import alike_pairs
from detector_app.scans.model import Plan
from detector_app.scans.pace import Control, Phase
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store
from detector_app.settings import Settings, save_settings
from tests.limits import disk_of, read_only
from tests.scans.faults import ADVICE, COMMAND, ended, refusal, started, traces

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's limits, and open files that can be moved")

KILLED_IN_THE_SECOND_ESSAY = """
from detector_app.engine.check import Engine
steps = iter([Engine.check, lambda *_: kill()])
Engine.check = lambda *arguments: next(steps)(*arguments)
"""
FAILING = """
from detector_app.logs import log_unexpected, start_log
start_log()
try:
    int(sys.argv[1])
except ValueError as error:
    log_unexpected(error)
"""
KILLED_AS_THE_FILE_GROWS = """
import resource, signal
from detector_app.scans.store import Store
store = Store.on_disk()
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[1]),) * 2)
store.set_note(1, "marmalade " * 20_000)
"""


def test_a_killed_scan_keeps_what_was_done_and_resumes_to_the_same_results(group, samples):
    group.hand_in({f"{n}.txt": f"{samples['en']} That was in year {n}." for n in range(2)})
    status, out, _ = ended(started(KILLED_IN_THE_SECOND_ESSAY + COMMAND, "scan", group.folder, "--save", "--json"))
    done, waiting = group.rows
    assert status != 0
    assert (done.finding.score, waiting.due) == (json.loads(out)["score"], True)
    assert group.run() == 1
    store = Store()
    unbroken = Scanner(store, group.engine, store.create(Plan((group.folder,))))
    unbroken.read()
    assert list(unbroken.check()) == group.rows


@posix
def test_a_kill_in_the_middle_of_a_write_leaves_the_store_as_it_was(stored, home):
    before = stored.read_bytes()
    assert ended(started(KILLED_AS_THE_FILE_GROWS, len(before) + 50_000))[0] == -signal.SIGXFSZ
    assert traces(home, "marmalade")
    assert Store.on_disk().notice is None
    assert (stored.read_bytes() == before, traces(home, "marmalade")) == (True, [])


def test_a_scan_that_fills_the_disk_keeps_what_was_done(group, home):
    save_settings(Settings(language="en"))
    group.hand_in({f"{n}.txt": f"{n} " + "12345 " * 900 for n in range(4)})
    group.scanner().read()
    full = disk_of((home / "scans.sqlite").stat().st_size + 16_384)
    status, out, err = ended(started(COMMAND, "scan", group.folder, "--save", "--json", under=full))
    assert (status, ADVICE["cannot_write"][0] in err, "Traceback" in err) == (1, True, False)
    assert 0 < len(out.splitlines()) == 4 - group.run() < 4


def test_a_log_that_cannot_be_written_prints_no_essay():
    assert ended(started(FAILING, "marmalade", under=disk_of(0))) == (0, "", "")


def test_a_read_only_home_refuses_to_save_but_still_checks_and_reports(stored, home, models, tmp_path):
    save_settings(Settings(language="ko"))
    (tmp_path / "a.txt").write_text("I went to the park.")
    both = "from detector_app.cli.main import main; print(main([*sys.argv[1:], '--save']), main())"
    arguments, before = ("scan", tmp_path / "a.txt", "--json", "--csv", tmp_path / "t.csv"), stored.read_bytes()
    _, out, err = ended(started(both, *arguments, under=read_only(home)))
    assert (out.splitlines()[-1], ADVICE["cannot_write"][1] in err, stored.read_bytes() == before) == (
        "1 0",
        True,
        True,
    )
    assert "a.txt" in (tmp_path / "t.csv").read_text("utf-8")


def test_a_home_that_is_a_file_is_a_clear_error(home):
    home.write_text("a file")
    assert refusal(Store.on_disk) == "cannot_write"


@posix
def test_a_store_whose_folder_has_gone_says_so_and_still_shows_its_rows(stored, home, tmp_path):
    store = Store.on_disk()
    home.rename(tmp_path / "away")
    assert refusal(store.set_note, 1, "x") == "scans_gone"
    assert store.rows(1)[0].note == "면담함"


@pytest.mark.parametrize("phase", Phase)
def test_every_stage_reports_and_stops_at_the_next_essay(group, models, scripted_server, phase):
    group.hand_in({f"{n}.txt": f"I went to the park {n} times." for n in range(5)})
    steps, control = [], Control()

    def report(step):
        steps.append(step)
        if (step.phase, step.done) == (phase, 2):
            control.cancel.cancel()

    watched = replace(control, report=report)
    scanner = group.scanner(watched)
    with pytest.raises(Cancelled):
        scanner.read()
        scanner.preview(scripted_server.endpoint)
        list(scanner.check())
        alike_pairs(group.store, models, group.key, watched)
    assert [(step.phase, step.done) for step in steps[-3:]] == [(phase, done) for done in range(3)]
    group.run()
    assert [row.finding.reason for row in group.rows] == ["too_short"] * 5

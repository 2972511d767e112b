"""Settings, profiles and reports, when writing them is killed or refused."""

import json
import shutil

import pytest

from detector_app.cli.main import main
from detector_app.engine.shelf import SUFFIX, load_named, profile_names, save_named
from detector_app.errors import AppError
from detector_app.reports.pdf_files import write_pdfs
from detector_app.scans.store import Store
from detector_app.settings import Settings, save_settings
from detector_app.verdict.named import NamedProfile, Part
from detector_app.wording.catalogue import Wording
from tests.limits import disk_of, read_only
from tests.scans.faults import advised, ended, refusal, started

SAVES = """
from pathlib import Path
from detector_app.engine.shelf import load_named, save_named
from detector_app.errors import AppError
from detector_app.reports.pdf_files import write_pdf, write_pdfs
from detector_app.reports.spreadsheets import write_csv, write_xlsx
from detector_app.scans.store import Store
from detector_app.settings import Settings, save_settings
from detector_app.wording.catalogue import Wording
say, out, store = Wording("en"), Path(sys.argv[1]), Store(Path(sys.argv[2]))
saves = {
    "settings": lambda: save_settings(Settings(theme="dark")),
    "profile": lambda: save_named(load_named("Mine"), replace=True),
    "xlsx": lambda: write_xlsx(say, store, 1, out / "old"),
    "csv": lambda: write_csv(say, store, 1, out / "old"),
    "pdf": lambda: write_pdf(say, store, 1, 3, out / "old"),
    "pdfs": lambda: write_pdfs(say, store, 1, out),
}
"""
KILLED = """
sys.addaudithook(lambda event, _: event == "os.rename" and kill())
saves[sys.argv[3]]()
"""
REFUSED = """
for save in saves.values():
    try:
        save()
    except AppError as error:
        print(error.code)
"""


@pytest.fixture
def named(engine):
    return NamedProfile(name="Mine", parts=(Part(profile=engine.setup.standard("en").profile, scorer="BART-base"),))


@pytest.fixture
def places(stored, named, tmp_path):
    """The export folder and a store outside the home. There is an earlier file of each kind."""
    save_settings(Settings(language="en"))
    save_named(named)
    (tmp_path / "보고서").mkdir()
    (tmp_path / "보고서" / "old").write_text("old")
    return tmp_path / "보고서", shutil.move(stored, tmp_path)


def files(folder):
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".lock", ".log"))
    return {path: path.read_bytes() for path in found}


@pytest.mark.parametrize("save", ["settings", "profile", "xlsx", "csv", "pdf", "pdfs"])
def test_a_kill_leaves_the_old_file_and_the_next_start_removes_the_draft(places, tmp_path, save):
    before = files(tmp_path)
    assert ended(started(SAVES + KILLED, *places, save))[0] != 0
    assert files(tmp_path).items() > before.items()
    assert main(["profiles", "list"]) == 0
    assert files(tmp_path) == before


def test_a_draft_on_a_stick_that_was_pulled_out_is_removed_when_it_is_back(places, tmp_path):
    before = files(tmp_path)
    ended(started(SAVES + KILLED, *places, "csv"))
    away = places[0].rename(tmp_path / "away")
    main(["profiles", "list"])
    away.rename(places[0])
    main(["profiles", "list"])
    assert files(tmp_path) == before


@pytest.mark.parametrize("fault", ["full", "read-only"])
def test_a_refused_save_says_so_and_changes_nothing(places, tmp_path, home, fault):
    before = files(tmp_path)
    under = disk_of(100) if fault == "full" else [*read_only(home), *read_only(places[0])]
    _, out, _ = ended(started(SAVES + REFUSED, *places, under=under))
    assert [advised(AppError(code)) for code in out.split()] == ["cannot_write"] * 2 + ["report_unwritable"] * 4
    assert files(tmp_path) == before


@pytest.mark.usefixtures("qapp")
def test_an_export_folder_that_has_gone_is_made_again(stored, tmp_path):
    out = tmp_path / "보고서"
    written = write_pdfs(Wording("en"), Store.on_disk(), 1, out, True, None, lambda n, _: n == 1 and shutil.rmtree(out))
    assert sorted(out.iterdir()) == sorted(written.paths[1:]) != []


def test_a_damaged_profile_is_kept_aside_each_time_it_is_replaced(named, home):
    save_named(named)
    path = home / "profiles" / f"Mine{SUFFIX}"
    for damaged in ("{first", "{second"):
        path.write_text(damaged)
        assert refusal(load_named, "Mine") == "profile_damaged"
        save_named(named, replace=True)
    assert [aside.read_text() for aside in sorted(path.parent.glob("*damaged*"))] == ["{first", "{second"]
    assert (profile_names(), load_named("Mine")) == (["Mine"], named)


def test_a_newer_profile_is_not_replaced(named, home):
    save_named(named)
    path = home / "profiles" / f"Mine{SUFFIX}"
    path.write_text(newer := json.dumps({"essaylens_profile": 2}))
    assert refusal(lambda: save_named(named, replace=True)) == "profile_newer"
    assert path.read_text() == newer

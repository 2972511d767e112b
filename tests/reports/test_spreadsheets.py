import shutil
import subprocess
from zipfile import ZipFile

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from detector_app.cancel import Cancelled, CancelToken
from detector_app.errors import AppError
from detector_app.reports.spreadsheets import write_csv, write_xlsx
from detector_app.scans.model import Plan
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import verdict_words
from tests.reports.reading import csv_rows, named, sheet

EN, KO = Wording("en"), Wording("ko")


@pytest.fixture
def unchecked(tmp_path, engine):
    """A sheet's two rows, read and still waiting."""
    path = tmp_path / "answers.csv"
    path.write_text("Student ID,Name,Essay\n0012345,Jane Doe,One.\n,=1+1,Two.\n", "utf-8")
    store = Store()
    scan = store.create(Plan((path,)))
    Scanner(store, engine, scan).read()
    return store, scan


@pytest.mark.parametrize("say", [EN, KO], ids=["en", "ko"])
def test_the_workbook_says_what_the_window_says(checked, tmp_path, say):
    store, first = checked.store, checked.rows[0]
    store.set_note(first.key, "초안을 받음")
    store.set_reviewed(first.key, True)
    write_xlsx(say, store, checked.scan, tmp_path / "반.xlsx")
    korean, short, english, broken = named(sheet(tmp_path / "반.xlsx"))
    words = verdict_words(say, store.evidence(first.key).result)
    assert [korean[column] for column in ("group", "number", "name", "note")] == ["1-3", "15", "홍길동", "초안을 받음"]
    assert (korean["verdict"], korean["error_rate"]) == (words.headline, words.error_rate)
    assert korean["per_hundred"] == pytest.approx(first.finding.error_rate.per_hundred, abs=0.006)
    assert (korean["reviewed"], english["reviewed"], english["number"]) == (say("report.reviewed"), "", "0012345")
    assert (short["remarks"].startswith(say("reason.too_short")), short["per_hundred"]) == (True, "")
    assert (broken["verdict"], broken["remarks"]) == (say("report.failed"), say.error(AppError("damaged")))
    summary = dict(sheet(tmp_path / "반.xlsx", 1))
    assert (summary[say("outcome.not_assessed")], summary[say("report.failed")]) == (1, 1)
    assert (
        str(min(100, round(1 / (first.finding.chance + checked.rows[2].finding.chance))))
        in summary[say("report.chance")]
    )


def test_the_csv_has_the_workbooks_cells_and_a_byte_order_mark(checked, tmp_path):
    write_xlsx(KO, checked.store, checked.scan, tmp_path / "t.xlsx")
    write_csv(KO, checked.store, checked.scan, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith('\ufeff"학급"'.encode())
    for cells, texts in zip(named(sheet(tmp_path / "t.xlsx")), csv_rows(tmp_path / "t.csv"), strict=True):
        assert all(cell == type(cell)(texts[column].strip()) for column, cell in cells.items())
    assert csv_rows(tmp_path / "t.csv")[0]["group"] == "\t1-3"


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text("=+-@ \t\n\"',;<>&r/가1") | st.text(st.characters(categories=["L", "N", "P", "S"])))
@example('=HYPERLINK("x")')
@example("<r>a & b</r>")
@example("{=1+1}")
def test_any_note_stays_text(unchecked, tmp_path, note):
    store, scan = unchecked
    store.set_note(store.rows(scan)[0].key, note)
    write_xlsx(EN, store, scan, tmp_path / "t.xlsx")
    write_csv(EN, store, scan, tmp_path / "t.csv")
    assert named(sheet(tmp_path / "t.xlsx"))[0]["note"].strip() == note.strip()
    assert b"<f" not in ZipFile(tmp_path / "t.xlsx").read("xl/worksheets/sheet1.xml")
    cell = csv_rows(tmp_path / "t.csv")[0]["note"]
    assert cell in (note, f"'{note}", f"\t{note}")
    assert not cell.lstrip().startswith(tuple("=+-@"))


def test_a_note_too_long_for_a_cell_shows_that_it_is_cut(unchecked, tmp_path):
    store, scan = unchecked
    store.set_note(store.rows(scan)[0].key, "\ud800" + "😀" * 20_000)
    write_xlsx(EN, store, scan, tmp_path / "t.xlsx")
    assert named(sheet(tmp_path / "t.xlsx"))[0]["note"] == "?" + "😀" * 16_382 + "…"


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_keeps_zeros_and_runs_no_formula(unchecked, tmp_path):
    write_csv(EN, *unchecked, tmp_path / "t.csv")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(["soffice", profile, "--headless", "--convert-to", "xlsx", "t.csv"], cwd=tmp_path, check=True)
    first, second = named(sheet(tmp_path / "t.xlsx"))
    assert (first["number"].strip(), first["verdict"], second["name"]) == ("0012345", "Not checked yet", "'=1+1")


@pytest.mark.parametrize("write", [write_xlsx, write_csv])
def test_a_scanned_file_is_never_replaced_but_an_earlier_report_is(checked, tmp_path, write):
    essay = checked.folder / "10316 김민수.txt"
    (tmp_path / "link").symlink_to(checked.folder)
    before = essay.read_bytes()
    for target in (essay, tmp_path / "link" / essay.name):
        with pytest.raises(AppError, match="report_over_essay"):
            write(EN, checked.store, checked.scan, target)
    assert essay.read_bytes() == before
    (tmp_path / "old").write_text("old")
    write(EN, checked.store, checked.scan, tmp_path / "old")
    assert (tmp_path / "old").read_bytes() != b"old"


@pytest.mark.parametrize("target", ["folder", "file/t.xlsx", "x" * 300])
def test_an_unwritable_target_is_an_error_and_leaves_nothing(checked, tmp_path, home, target):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(AppError, match="report_unwritable"):
        write_xlsx(EN, checked.store, checked.scan, tmp_path / target)
    assert sorted(path.name for path in tmp_path.rglob("*") if not path.is_relative_to(home)) == ["file", "folder"]


@pytest.mark.parametrize("write", [write_xlsx, write_csv])
def test_a_table_reports_its_rows_and_a_cancel_keeps_the_old_file(checked, tmp_path, write):
    cancel, steps, path = CancelToken(), [], tmp_path / "old"
    path.write_text("old")
    with pytest.raises(Cancelled):
        write(
            EN, checked.store, checked.scan, path, cancel, lambda *at: steps.append(at) or (at[0] and cancel.cancel())
        )
    assert (steps, path.read_text()) == ([(0, 4), (1, 4)], "old")

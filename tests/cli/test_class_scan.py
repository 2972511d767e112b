import csv
import json
import os
import subprocess
import sys
from contextlib import closing

import pypdfium2
import pytest
from python_calamine import CalamineWorkbook

from detector_app.cli.main import main
from detector_app.engine.check import Engine
from detector_app.models.installed import ModelFolder
from detector_app.scans.store import Store
from detector_app.settings import Settings, save_settings
from detector_app.wording.catalogue import Wording

# Model-written, and too short to be assessed, so that most of these tests run no model.
SHEET = "Write about a place that has mattered to you, and explain why it still does."
OWN = [
    f"My {who} took me to the {where} every {day} when I was small. We would {what} until the light went, and "
    f"then {who} bought {food} on the way home."
    for who, where, day, what, food in [
        ("aunt", "harbour", "Monday", "count fishing boats", "warm chestnuts"),
        ("father", "library", "Tuesday", "read about volcanoes", "sweet pancakes"),
        ("sister", "orchard", "Friday", "climb crooked trees", "cold lemonade"),
        ("cousin", "station", "Sunday", "wave at freight trains", "salted pretzels"),
        ("uncle", "market", "Saturday", "listen to the traders", "ripe peaches"),
    ]
]


@pytest.fixture
def folder(tmp_path, models):
    save_settings(Settings(language="en"))
    (tmp_path / "class").mkdir()
    return tmp_path / "class"


@pytest.fixture
def run(capsys):
    def ran(*arguments):
        status = main(["scan", *map(str, arguments)])
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()] if "--json" in arguments else out, err

    return ran


def test_json_names_the_student_stores_no_essay_and_runs_no_mpnet(folder, run, home, monkeypatch):
    monkeypatch.setattr(ModelFolder, "embedder", lambda *_: pytest.fail("MPNet was loaded"))
    (folder / "10315 홍길동.txt").write_text(OWN[0])
    (folder / "more.jsonl").write_text(f"{json.dumps({'id': 7, 'text': OWN[1]})}\nnot json\n")
    status, (named, numbered, bad), err = run(folder, "--json")
    assert (status, err, numbered["id"], bad["error"]["code"]) == (1, "", 7, "bad_record")
    assert named["student"] == {"name": "홍길동", "number": "15", "group": "1-3"}
    assert numbered["student"] == {"name": None, "number": None, "group": None}
    assert not any(b"harbour" in path.read_bytes() or "scans" in path.name for path in home.iterdir())


def test_shared_text_is_left_out_and_said_so_unless_it_is_kept(folder, run):
    essays = [
        "The harbour smelled of diesel and salt. Gulls fought over scraps while men mended their orange nets. "
        "Nobody there ever asked me about school, and I loved it for that.",
        "Our town library had one armchair by the radiator. Whoever reached it first could stay all afternoon. "
        "I read every volcano book twice in it during one wet winter.",
        "Behind the farm stood twelve old apple trees. My sister taught me which branches would hold our weight. "
        "From the highest we could see the motorway and count lorries.",
        "Freight trains passed the station without ever slowing down. We stood well back and waved anyway. "
        "Once a driver sounded his horn, and my cousin dropped her pretzel.",
        "Saturday meant the market and my uncle's peach stall. He let me shout the prices until I went hoarse. "
        "That is where I learnt to do sums quickly in my head.",
    ]
    for number, essay in enumerate(essays):
        (folder / f"{number}.txt").write_text(f"{SHEET}\n\n{essay}")
    _, records, err = run(folder, "--json")
    assert all(part in err for part in (SHEET, "left out", "--keep-shared-text"))
    assert [record["left_out"] for record in records] == [[{"start": 0, "end": len(SHEET)}]] * 5
    _, records, err = run(folder, "--json", "--keep-shared-text")
    assert ([record["left_out"] for record in records], "left out" in err) == ([[]] * 5, False)


def test_a_sheets_columns_are_chosen_by_header_or_letter(folder, run):
    path = folder / "answers.csv"
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["Name", "별명", "First", "Second"], ["Jane Doe", "JD", OWN[0], OWN[3]]])
    assert run(path, "--json")[1][0]["error"]["code"] == "which_column"
    for options, name in ((["second"], "Jane Doe"), (["d", "--name-column", "별명"], "JD")):
        status, (record,), err = run(path, "--json", "--essay-column", *options)
        assert (status, record["student"]["name"], record["passages"][-1]["end"]) == (0, name, len(OWN[3]))
        assert "“Second”" in err
    status, records, err = run(path, "--json", "--essay-column", "Third")
    assert (status, records, "C (First), D (Second)" in err) == (1, [], True)
    assert "CSV or XLSX" in run(folder, "--essay-column", "C")[2]


def test_a_saved_scan_is_continued_and_keeps_the_teachers_note(folder, run, tmp_path, monkeypatch):
    for name, text in zip("abc", OWN, strict=False):
        (folder / f"{name}.txt").write_text(text)
    monkeypatch.chdir(tmp_path)
    _, before, _ = run("class", "--json", "--save")
    with closing(Store.on_disk()) as store:
        (scan,) = store.scans()
        store.set_note(store.rows(scan.key)[0].key, "Seen the drafts")
    checked, check = [], Engine.check
    monkeypatch.setattr(Engine, "check", lambda self, one, cancel: checked.append(one.text) or check(self, one, cancel))
    (folder / "b.txt").write_text(OWN[4])
    (folder / "c.txt").unlink()
    status, after, _ = run(folder, "--json", "--save", "--csv", "t.csv")
    assert (checked, after[0]) == ([OWN[4]], before[0])
    assert (status, [record["vanished"] for record in after]) == (1, [False, False, True])
    assert "Seen the drafts" in (tmp_path / "t.csv").read_text("utf-8-sig")


def test_plain_output_ends_with_the_summary_and_the_pairs(folder, run):
    for name in ("Jane Doe", "John Smith"):
        (folder / f"{name}.txt").write_text(OWN[0])
    (folder / "empty\x1b[2J.txt").touch()
    status, out, _ = run(folder)
    assert (status, "\x1b" in out) == (1, False)
    assert "2  Not assessed\n    1  Could not be checked" in out
    assert out.endswith("Jane Doe and John Smith: much of the wording is the same\n")


def test_reports_need_no_display_and_agree_with_the_json(folder, tmp_path, samples):
    (folder / "10315 홍길동.txt").write_text(samples["ko"], "utf-8")
    start = "import sys; from detector_app.cli.main import main; sys.exit(main())"
    options = ["--json", "--xlsx", "t.xlsx", "--csv", "t.csv", "--pdf", "보고서", "--pdf-all"]
    bare = {name: value for name, value in os.environ.items() if not name.endswith(("DISPLAY", "QT_QPA_PLATFORM"))}
    out = subprocess.check_output([sys.executable, "-c", start, "scan", folder, *options], cwd=tmp_path, env=bare)
    headline = Wording("en")(f"outcome.{json.loads(out)['verdict']}")
    (pdf,) = (tmp_path / "보고서").iterdir()
    text = " ".join(pypdfium2.PdfDocument(pdf)[0].get_textpage().get_text_bounded().split())
    assert f"홍길동 {headline}" in text
    table = CalamineWorkbook.from_path(tmp_path / "t.xlsx").get_sheet_by_index(0, load_merged_cells=False)
    assert headline in table.to_python()[1]
    assert headline in (tmp_path / "t.csv").read_text("utf-8-sig")


def test_a_bad_target_costs_neither_an_essay_nor_the_other_reports(folder, run, tmp_path):
    (essay := folder / "a.txt").write_text(OWN[0])
    status, out, err = run(folder, "--csv", essay)
    assert (status, out, essay.read_text(), "left as it is" in err) == (1, "", OWN[0], True)
    status, records, err = run(folder, "--json", "--xlsx", tmp_path, "--csv", folder / "t.csv")
    assert (status, len(records), (folder / "t.csv").exists()) == (1, 1, True)
    assert all(part in err for part in ("could not be written", "the next scan will read it"))


@pytest.mark.parametrize("options", ["--pdf-all", "--preview --json", "--preview --save", "--csv t --xlsx t"])
def test_options_that_do_not_go_together(options):
    with pytest.raises(SystemExit, match="2"):
        main(["scan", "class", *options.split()])

"""Files that real programs wrote, with the outcomes in their manifest."""

import json
import re
import shutil
from pathlib import Path

import pytest

from detector_app.documents.sources import read_text, submissions

FOLDER = Path(__file__).parents[3] / "shared" / "documents"
MANIFEST = json.loads((FOLDER / "MANIFEST.json").read_text("utf-8")) if FOLDER.is_dir() else []
CODES = {"no text": "no_text", "distribution": "password"}

pytestmark = pytest.mark.skipif(not MANIFEST, reason=f"needs the third-party documents in {FOLDER}")


@pytest.mark.parametrize("entry", MANIFEST, ids=lambda entry: entry["file"])
@pytest.mark.parametrize("misnamed", [False, True])
def test_each_gives_its_outcome(entry, misnamed, tmp_path):
    path, expected = FOLDER / entry["file"], entry["expected"]
    (found,) = submissions([Path(shutil.copy(path, tmp_path / "essay.txt")) if misnamed else path])
    if "error" in expected:
        assert found.text.code == CODES.get(expected["error"], expected["error"])
    else:
        text = " ".join(found.text.split())
        assert re.search(".*".join(map(re.escape, expected["contains"])), text)
        assert not [unwanted for unwanted in expected["not_contains"] if unwanted in text]


def test_a_scan_is_told_from_an_empty_file():
    scan, blank = submissions([FOLDER / "tika__testOCR.pdf", FOLDER / "hwplib__blank.hwp"])
    assert (scan.text.detail, blank.text.detail) == ("pictures", "")


def test_an_unfilled_prompt_is_not_text():
    assert "이곳에" not in read_text(FOLDER / "rhwp__BlogForm_BookReview.hwp")


def test_a_hancom_pdf_loses_its_footnotes_and_page_numbers():
    text = read_text(FOLDER / "rhwp__footnote-01-2022.pdf")
    assert "플라스틱 액체와 같은 원료를 사출해 3차원 모양의 고체 물질을 자유롭게 찍어내는 기술\n" in text
    assert "액체란" not in text
    assert "- 1 -" not in text


@pytest.mark.parametrize("entry", [e for e in MANIFEST if "contains" in e["expected"]], ids=lambda entry: entry["file"])
def test_half_a_file_is_damaged(entry, tmp_path):
    data = (FOLDER / entry["file"]).read_bytes()
    (tmp_path / entry["file"]).write_bytes(data[: len(data) // 2])
    (found,) = submissions([tmp_path / entry["file"]])
    assert found.text.code == "damaged"

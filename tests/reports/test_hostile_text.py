"""What a student can put in an essay, a file's name or a sheet's cell, through a real scan into every report."""

import csv
import socket
import sys
import unicodedata
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pypdfium2
import pytest
import regex

from detector_app.reports.pdf_files import write_pdfs
from detector_app.reports.spreadsheets import write_csv, write_xlsx
from detector_app.scans.model import Plan
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording
from tests.reports.reading import csv_rows, named, sheet

KO, FORMULA = Wording("ko"), "=1+1 <b>😀 홍길동"
FILE = "<img src=x>😀답안.csv" if sys.platform != "win32" else "😀답안.csv"


def decomposed(text):
    return unicodedata.normalize("NFD", text)


def letters(text):
    return regex.sub(r"[^가-힣a-zA-Z]", "", unicodedata.normalize("NFC", text))


def tinted_text(page):
    """The characters that stand on the flagged passages' tint."""
    picture, text, found = page.render(2, rev_byteorder=True).to_numpy()[..., :3], page.get_textpage(), ""
    for index in range(text.count_chars()):
        left, bottom, right, top = (2 * edge for edge in text.get_charbox(index))
        box = picture[int(len(picture) - top) : int(len(picture) - bottom), int(left) + 1 : int(right) - 1]
        if np.all(box == (0xFF, 0xE3, 0xC7), axis=-1).any():
            found += chr(pypdfium2.raw.FPDFText_GetUnicode(text, index))
    return found


@pytest.mark.usefixtures("qapp")
def test_it_stays_text_is_highlighted_in_place_and_fetches_nothing(engine, samples, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/x.png"
        markup = f'<img src="{address}"> ![x]({address})'
        monkeypatch.chdir(tmp_path)
        path = Path(decomposed(FILE))
        with path.open("w", encoding="utf-8", newline="") as file:
            essay = decomposed(f"> {markup}\n\n{'😀' * 9}한글 {samples['ko']}")
            csv.writer(file).writerows([("이름", "글"), (decomposed(FORMULA), essay), (markup, "짧은 글입니다. " * 9)])
        store = Store()
        scan = store.create(Plan((path,), markup))
        scanner = Scanner(store, engine, scan)
        scanner.read()
        first, _ = scanner.check()
        write_xlsx(KO, store, scan, tmp_path / "t.xlsx")
        write_csv(KO, store, scan, tmp_path / "t.csv")
        pdfs = write_pdfs(KO, store, scan, tmp_path / "pdf", every=True).paths
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()

    for rows, guard in ((named(sheet(tmp_path / "t.xlsx")), ""), (csv_rows(tmp_path / "t.csv"), "'")):
        assert (rows[0]["name"], rows[0]["file"].startswith(FILE)) == (guard + FORMULA, True)
        assert rows[1]["name"].startswith("<img src=")
    with ZipFile(tmp_path / "t.xlsx") as book:
        assert not [part for part in book.namelist() if regex.search(b"<f[ >]|<hyperlink|External", book.read(part))]
    assert [pdf.parent.name for pdf in pdfs] == ["pdf"] * 2
    assert not [pdf for pdf in pdfs if regex.search(b"/URI|/Link", pdf.read_bytes())]
    pages, result = pypdfium2.PdfDocument(pdfs[0]), store.evidence(first.key).result
    printed = "".join(page.get_textpage().get_text_bounded() for page in pages)
    assert all(part in printed for part in ("=1+1 <b>", "홍길동", f'<img src="{address}">'))
    flagged = letters("".join(span.of(result.essay.original) for span in result.highlights))
    assert letters("".join(map(tinted_text, pages))) == flagged != ""

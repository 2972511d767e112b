"""Seeded essays, as files of each format and as stored scans."""

import csv
import re
import subprocess
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from html import escape
from pathlib import Path
from random import Random
from unittest.mock import patch
from zipfile import ZipFile

from hwpx import HwpxDocument
from xlsxwriter import Workbook

from detector_app.engine.check import Engine, Request
from detector_app.lab.corpus import Record
from detector_app.models.installed import ModelFolder
from detector_app.paths import models_dir
from detector_app.scans.model import Plan
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store

_CONVERTED = ("docx", "odt", "rtf", "pdf", "html")
_CHECKED_ESSAYS = 6


class Inputs:
    """Written into `folder`. No text of the corpus is drawn twice."""

    def __init__(
        self, records: Sequence[Record], language: str, folder: Path, seed: int, size: float, files: Path | None
    ) -> None:
        self.language, self.folder, self.files, self._size = language, folder, files, size
        self._unused = Random(seed).sample(records, len(records))

    def sizes(self, small: int, large: int) -> tuple[int, int]:
        return small, small + max(1, round(self._size * (large - small)))

    def text(self, words: int, language: str = "") -> str:
        """As many texts as it takes, the last one cut off."""
        found: list[str] = []
        while len(found) < words:
            if (record := self._unused.pop()).lang == (language or self.language):
                found += re.findall(r"\S+\s+", f"{record.essay.original.strip()}\n\n")
        return "".join(found[:words]).strip()

    def essay(self, words: int) -> Path:
        path = self.folder / f"{words}.txt"
        path.write_text(self.text(words), "utf-8")
        return path

    def class_of(self, texts: Sequence[str]) -> Path:
        folder = self.folder / f"class of {len(texts)}"
        folder.mkdir()
        for number, text in enumerate(texts):
            (folder / f"{number:04}.txt").write_text(text, "utf-8")
        return folder

    def stored_scans(self, *counts: int) -> list[Path]:
        """Of 500-word essays. Only a few are checked, and their results are stored over and over."""
        engine, texts = Engine(ModelFolder(models_dir())), [self.text(500) for _ in range(_CHECKED_ESSAYS)]
        checked = cache(lambda text: Engine.check(engine, Request(text)))
        folders = [self.class_of([texts[number % len(texts)] for number in range(count)]) for count in counts]
        with closing(Store.on_disk()) as store, patch.object(engine, "check", lambda asked, *_: checked(asked.text)):
            for folder in folders:
                scanner = Scanner(store, engine, store.create(Plan((folder,))))
                scanner.read()
                assert all(row.finding for row in scanner.check())
        return folders


def in_every_format(path: Path) -> list[Path]:
    """LibreOffice writes most of them. A sheet or an archive holds the one essay."""
    text, named = path.read_text("utf-8"), path.with_suffix
    paragraphs = list(filter(None, text.splitlines()))
    page = named(".draft.html")
    page.write_text(f'<meta charset="utf-8">{"".join(f"<p>{escape(one)}</p>" for one in paragraphs)}', "utf-8")
    office = ["soffice", f"-env:UserInstallation={(path.parent / 'office').as_uri()}", "--headless", "--writer"]
    for suffix in _CONVERTED:
        command = [*office, "--convert-to", suffix, "--outdir", str(path.parent / "converted"), str(page)]
        subprocess.run(command, check=True, capture_output=True)
        (path.parent / "converted" / page.name).with_suffix(f".{suffix}").rename(named(f".{suffix}"))
    document = HwpxDocument.new()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save_to_path(named(".hwpx"))
    with named(".csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([["Essay"], [text]])
    with Workbook(named(".xlsx")) as book:
        sheet = book.add_worksheet()
        sheet.xls_strmax = len(text)  # Excel's own limit for a cell is about 5,000 words.
        sheet.write_column(0, 0, ["Essay", text])
    with ZipFile(named(".zip"), "w") as archive:
        archive.write(named(".docx"), "essay.docx")
    return [named(f".{suffix}") for suffix in ("txt", *_CONVERTED, "hwpx", "csv", "xlsx", "zip")]

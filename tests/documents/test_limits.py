"""Input past a limit is refused, and is not first loaded."""

import io
import json
import struct
import tracemalloc
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from detector_app.documents import limits
from detector_app.documents.isolation import shared_reader
from detector_app.documents.readers.package import xml_parts
from detector_app.documents.sources import submissions
from detector_app.errors import AppError
from detector_app.wording.catalogue import Wording
from tests.documents import made

PACKAGES = {
    "zip": ({}, "a.txt"),
    "docx": ({"[Content_Types].xml": ""}, "word/document.xml"),
    "xlsx": ({"[Content_Types].xml": ""}, "xl/sharedStrings.xml"),
    "hwpx": ({}, "Contents/section0.xml"),
    "odt": ({"mimetype": ""}, "content.xml"),
}


def bomb(suffix, declared):
    """Its last member really unpacks to 3 GB."""
    others, name = PACKAGES[suffix]
    packed = io.BytesIO()
    with ZipFile(packed, "w") as archive:
        for member, data in (others | {name: made.deflated(3000)}).items():
            archive.writestr(member, data)
    return made.patched(made.patched(packed.getvalue(), 10, "<H", ZIP_DEFLATED), 24, "<I", declared)


@pytest.fixture
def peak():
    """The most bytes that this process has newly held."""
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()


@pytest.fixture
def read(tmp_path):
    def outcomes(name, data=None):
        if data is not None:
            (tmp_path / name).write_bytes(data)
        return [getattr(found.text, "code", found.text) for found in submissions([tmp_path / name])]

    return outcomes


@pytest.mark.parametrize(("language", "advice"), [("en", "split a large archive"), ("ko", "나누어 주세요")])
def test_the_message_says_what_to_do_and_gives_the_limits(language, advice):
    message = Wording(language).error(AppError("too_large"))
    assert advice in message
    for size in (limits.MAX_TEXT_BYTES, limits.MAX_RECORDS_BYTES, limits.MAX_DOCUMENT_BYTES):
        assert f"{size // 1_000_000}MB" in message.replace(" ", "")


@pytest.mark.parametrize(("name", "most"), [("a.txt", 10e6), ("a.csv", 70e6), ("a.jsonl", 70e6)])
def test_300_megabytes(tmp_path, read, peak, name, most):
    with (tmp_path / name).open("wb") as stream:
        stream.truncate(300_000_000)
    assert read(name) == ["too_large"]
    assert peak() < most


def test_the_longest_essay_is_read_even_in_escapes_and_a_longer_one_is_not(read):
    longest = "가" * limits.MAX_CHARACTERS
    assert read("a.jsonl", json.dumps({"text": longest}).encode()) == [longest]
    assert read("a.txt", f"{longest}.".encode()) == ["too_large"]


@pytest.mark.parametrize("suffix", PACKAGES)
def test_what_unpacks_to_3_gigabytes(read, peak, suffix):
    assert read(f"a.{suffix}", bomb(suffix, 3_000_000_000)) == ["too_large"]
    assert peak() < 30e6


def test_a_member_that_understates_its_size(read, peak):
    assert read("a.zip", bomb("zip", 5000)) == ["damaged"]
    with pytest.raises(AppError, match="damaged"):
        xml_parts(bomb("docx", 5000))
    assert peak() < 30e6


def test_a_directory_that_understates_its_members(read, peak):
    one = made.zipped({"a": ""})
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    directory = one[start:end] * 120_000
    data = one[:start] + directory + one[end : end + 12] + struct.pack("<2IH", len(directory), start, 0)
    assert read("a.zip", data) == ["too_large"]
    assert peak() < 30e6


def test_a_hwp_stream_of_3_gigabytes(read):
    streams = made.hwp_streams("글") | {"BodyText/Section0": made.deflated(3000)}
    assert read("a.hwp", made.compound(streams)) == ["too_large"]


def test_the_pictures_of_a_hwp_are_not_unpacked(read):
    streams = made.hwp_streams("글")
    (picture,) = (name for name in streams if name.startswith("BinData/"))
    assert read("a.hwp", made.compound(streams | {picture: made.deflated(3000)})) == ["글\n칸\n"]


def test_a_pdf_stream_of_3_gigabytes(read, monkeypatch):
    monkeypatch.setattr(shared_reader(), "memory", 200e6)
    assert read("a.pdf", made.pdf(b"\x78\x9c" + made.deflated(3000, b" "), packed=True)) == ["too_large"]


def test_a_huge_line_is_not_parsed_and_loses_no_other(read, peak):
    data = b"[" + b"[]," * 3_000_000 + b'[]]\n{"text": "words"}'
    assert read("a.jsonl", data) == ["too_large", "words"]
    assert peak() < 60e6


@pytest.mark.parametrize(
    ("name", "line", "count"),
    [
        ("a.jsonl", b"1\n", limits.MAX_RECORDS + 1),
        ("a.csv", b"a\n", limits.MAX_RECORDS + 1),
        ("a.csv", b"\n", limits.MAX_ROWS + 1),
        ("a.csv", b"a,", limits.MAX_FILLED_CELLS + 1),
        ("a.csv", b"a" + b"," * limits.MAX_CELLS, 1),
    ],
    ids=["lines", "rows", "empty rows", "cells", "empty cells"],
)
def test_too_many_rows_or_cells(read, name, line, count):
    assert read(name, line * count) == ["too_large"]


def test_the_rows_in_an_archive_count_together(read):
    data = made.zipped({"a.csv": "essay\nwords\n", "b.jsonl": "1\n" * limits.MAX_RECORDS})
    assert read("a.zip", data) == ["words", "too_large"]


def test_a_workbook_that_repeats_one_long_text(read):
    assert read("a.xlsx", made.xlsx({f"A{row}": "a" * 30_000 for row in range(1, 2000)})) == ["too_large"]

import unicodedata

import pytest

from detector_app.documents.limits import MAX_ARCHIVE_DEPTH, MAX_ARCHIVE_MEMBERS
from detector_app.documents.sources import read_text, submissions
from tests.documents.made import patched, zipped


@pytest.fixture
def read(tmp_path):
    def outcomes(data):
        (tmp_path / "class.zip").write_bytes(data)
        found = list(submissions([tmp_path / "class.zip"]))
        assert [path.name for path in tmp_path.rglob("*")] == ["class.zip"]
        return [(each.place, getattr(each.text, "code", each.text)) for each in found]

    return outcomes


def test_members_have_their_place_and_a_bad_one_loses_no_other(read, tmp_path):
    inner = zipped({"글.md": "inner"})
    files = {
        "1반/": "",
        "1반/홍.zip": inner,
        "../../up.txt": "up",
        "b\\c.png": "x",
        "__MACOSX/._a": "x",
        "d.zip": inner[:40],
    }
    assert read(zipped(files)) == [
        (("1반", "홍.zip", "글.md"), "inner"),
        (("b", "c.png"), "unsupported"),
        (("d.zip",), "damaged"),
        (("up.txt",), "up"),
    ]
    first = next(submissions([tmp_path]))
    assert (first.id, first.place[0]) == (f"{tmp_path / 'class.zip'}/1반/홍.zip/글.md", "class.zip")


@pytest.mark.parametrize("name", ["홍길동".encode("cp949"), unicodedata.normalize("NFD", "홍길동").encode()])
def test_korean_names_from_windows_and_macos(read, name):
    blank = "x" * len(name)
    assert read(zipped({f"{blank}.txt": "글"}).replace(blank.encode(), name)) == [(("홍길동.txt",), "글")]


def test_a_locked_member(read):
    data = patched(zipped({"a.txt": "open", "b.txt": "locked"}), 8, "<H", 1)
    assert read(data) == [(("a.txt",), "open"), (("b.txt",), "password")]


def test_a_member_that_understates_its_size_is_damaged(read):
    assert read(patched(zipped({"a.txt": "a" * 100_000}), 24, "<I", 10)) == [(("a.txt",), "damaged")]


def test_inner_archives_count_against_the_outer_one(read):
    half = zipped({f".{number}": "" for number in range(MAX_ARCHIVE_MEMBERS // 2)})
    assert read(zipped({"a.zip": half, "b.zip": half})) == [(("a.zip",), "empty_folder"), (("b.zip",), "too_large")]


def test_depth(read):
    data = b"deep"
    for _ in range(MAX_ARCHIVE_DEPTH):
        data = zipped({"a": data})
    assert [text for _, text in read(data) + read(zipped({"a": data}))] == ["deep", "too_large"]


def test_one_essay_zipped_with_a_photograph(tmp_path):
    (tmp_path / "a.zip").write_bytes(zipped({"a.jpg": b"\xff\xd8\xff", "b.txt": "words"}))
    assert read_text(tmp_path / "a.zip") == "words"

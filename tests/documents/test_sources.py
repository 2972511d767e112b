import json

import pytest

from detector_app.cancel import Cancelled, CancelToken
from detector_app.documents.sources import read_text, submissions
from detector_app.errors import AppError


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("language", "encoding"),
    [("ko", "utf-8"), ("ko", "utf-8-sig"), ("ko", "utf-16"), ("ko", "cp949"), ("en", "cp1252"), ("en", "utf-16")],
)
def test_any_usual_saving_reads_the_same(tmp_path, samples, language, encoding, newline):
    text = samples[language].replace("'", "’")
    path = tmp_path / "글.TXT"
    path.write_bytes(text.replace("\n", newline).encode(encoding))
    assert read_text(path) == text


@pytest.mark.parametrize(
    ("name", "data", "code"),
    [
        ("a.txt", b" \n", "no_text"),
        ("a.txt", b"", "no_text"),
        ("a.png", b"\x89PNG", "unsupported"),
        ("a.txt", bytes(range(256)) * 20 + b"\x81", "damaged"),
        ("a.docx", b"\xff\xd8\xff\xe0", "unsupported"),
        ("a.docx", b"\0" * 4096, "damaged"),
        ("a.pdf", b"", "no_text"),
        ("a.html", b"", "no_text"),
        ("a.md", None, "not_found"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, data, code):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(AppError) as caught:
        read_text(tmp_path / name)
    assert caught.value.code == code


def test_a_bad_line_loses_no_other_record(tmp_path):
    path = tmp_path / "class.jsonl"
    lines = [
        json.dumps({"id": 7, "text": "one\u2028line"}, ensure_ascii=False),
        "",
        "{oops",
        '{"ID": "b", "Text": "two"}',
    ]
    path.write_text("\r\n".join(lines), "utf-8-sig")
    first, broken, last = submissions([path])
    assert (first.id, first.text, last.id, last.text) == (7, "one\u2028line", "b", "two")
    assert (broken.id, broken.text.code) == (f"{path}:3", "bad_record")


def test_a_folder_is_read_with_its_subfolders_and_without_litter(tmp_path):
    for name in ("1반/a.txt", "b.md", "~$b.md", ".DS_Store", "__MACOSX/a.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("words")
    assert [found.id for found in submissions([tmp_path])] == [str(tmp_path / "1반/a.txt"), str(tmp_path / "b.md")]


@pytest.mark.parametrize("name", ["a.hwp", "J. Smith", "과제.최종", "2026.03.02"])
def test_text_under_another_name_is_read(tmp_path, name):
    (tmp_path / name).write_text("words")
    assert [(found.text, found.place) for found in submissions([tmp_path / name])] == [("words", (name,))]


def test_ids_are_unique_and_no_file_is_read_twice(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text("\n".join(json.dumps({"id": name, "text": "words"}) for name in (7, "7 (2)", "7", 7)))
    assert [found.id for found in submissions([tmp_path, path])] == [7, "7 (2)", "7 (3)", "7 (4)"]


def test_cancel_stops_before_the_next_essay(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": "words"}\n' * 2)
    cancel = CancelToken()
    found = submissions([tmp_path], cancel)
    next(found)
    cancel.cancel()
    with pytest.raises(Cancelled):
        next(found)


@pytest.mark.parametrize(
    ("name", "encoding"), [("Voë Sôgî", "utf-8"), ("匠酒拎继", "utf-8"), ("홍길동", "cp949"), ("José", "cp1252")]
)
def test_one_foreign_name_in_an_english_essay(tmp_path, samples, name, encoding):
    (tmp_path / "a.txt").write_text(f"{name}\n{samples['en']}", encoding)
    assert read_text(tmp_path / "a.txt") == f"{name}\n{samples['en']}"

"""A file or folder that vanishes or cannot be read costs its own row and no other."""

import errno
import io
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from detector_app.documents.sources import submissions
from detector_app.errors import AppError
from detector_app.wording.catalogue import Wording
from tests.documents.made import zipped

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions, links and pipes")


@pytest.fixture
def folder(tmp_path):
    for name in ("1/a.txt", "1/b.txt", "2/c.txt", "3/d.txt"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("words")
    return tmp_path


def outcomes(found):
    return {one.place[-1]: getattr(one.text, "code", one.text) for one in found}


@pytest.mark.parametrize("code", ["not_found", "unreadable"])
def test_the_messages_say_what_to_check(code):
    assert "drive is connected" in Wording("en").error(AppError(code))
    assert "드라이브가 연결되어 있는지 확인하세요" in Wording("ko").error(AppError(code))


def test_what_vanishes_after_the_listing(folder):
    found = submissions([folder])
    assert next(found).text == "words"
    (folder / "1/b.txt").unlink()
    shutil.rmtree(folder / "2")
    assert outcomes(found) == {"b.txt": "not_found", "c.txt": "not_found", "d.txt": "words"}


@posix
def test_a_broken_link_is_reported_and_a_pipe_or_a_loop_is_not_entered(folder):
    (folder / "3/gone.txt").symlink_to(folder / "nowhere")
    (folder / "3/loop").symlink_to(folder)
    os.mkfifo(folder / "3/pipe")
    assert outcomes(submissions([folder / "3"])) == {"d.txt": "words", "gone.txt": "not_found"}


@posix
def test_what_may_not_be_read(folder):
    for name, mode in ((".", 0o755), ("1/a.txt", 0), ("2", 0), ("3", 0o444)):
        (folder / name).chmod(mode)
    script = """
import encodings.utf_8_sig, os, pathlib
from detector_app.documents.sources import submissions
if os.getuid() == 0:
    os.setuid(65534)
print(*(f"{one.id}={getattr(one.text, 'code', one.text)}" for one in submissions([pathlib.Path()])))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=folder, capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["1/a.txt=unreadable", "1/b.txt=words", "2=unreadable", "3/d.txt=unreadable"]


def test_a_drive_that_fails_under_an_archive_is_not_blamed_on_the_students(tmp_path, monkeypatch):
    class Drive(io.BytesIO):
        pulled = False

        def read(self, size=-1):
            if self.pulled:
                raise OSError(errno.EIO, "Input/output error")
            return super().read(size)

    drive = Drive(zipped(dict.fromkeys(("a.txt", "b.txt", "c.txt"), "words")))
    (tmp_path / "class.zip").touch()
    monkeypatch.setattr(Path, "open", lambda *_: drive)
    found = submissions([tmp_path])
    assert next(found).text == "words"
    drive.pulled = True
    assert outcomes(found) == {"b.txt": "unreadable", "c.txt": "unreadable"}

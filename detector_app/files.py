"""Changing files so that nothing is lost: not by a crash, by another copy of the app, or by damage."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from detector_app.errors import AppError
from detector_app.paths import home_dir

_DRAFT = ".essaylens-draft-"
_DAMAGED = ".damaged-"
_WAIT_SECONDS = 5


def write_atomically(path: Path, data: bytes) -> None:
    """A crash leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{_DRAFT}{uuid4().hex[:8]}")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path, code: str = "cannot_write") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AppError(code, str(path)) from error


@contextmanager
def sole_writer(folder: Path) -> Iterator[None]:
    """Other copies of the app wait. The folder is noted, so that a draft left there by a crash is found again."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):  # A report can be written even where the app's own folder cannot.
            home_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
            stack.enter_context(FileLock(home_dir() / "writing.lock", _WAIT_SECONDS, mode=0o600))
            for note in _notes():
                _remove_drafts(note)
            note = home_dir() / f"{uuid4().hex}.writing"
            stack.callback(_forget, note)
            note.write_bytes(os.fsencode(folder.absolute()))
        yield


def clear_up_after_a_crash() -> None:
    if _notes():
        with sole_writer(home_dir()):
            pass


def set_aside(path: Path) -> Path:
    """Renames a damaged file to `name.damaged-N`, never over an earlier one. SQLite's journal goes with it."""
    names = (Path(f"{path}{_DAMAGED}{number}") for number in count(1))
    aside = path.rename(next(name for name in names if not name.exists()))
    with suppress(FileNotFoundError):
        Path(f"{path}-journal").rename(f"{aside}-journal")
    return aside


def files_set_aside(path: Path) -> list[Path]:
    return sorted(path.parent.glob(f"{path.name}{_DAMAGED}*"))


def _notes() -> list[Path]:
    return list(home_dir().glob("*.writing"))


def _forget(note: Path) -> None:
    with suppress(OSError):
        note.unlink()


def _remove_drafts(note: Path) -> None:
    """The note stays while its folder is away, as a USB stick may be."""
    with suppress(OSError, ValueError):
        for path in Path(os.fsdecode(note.read_bytes()) or home_dir()).iterdir():
            if path.name.startswith(_DRAFT):
                path.unlink()
        note.unlink()

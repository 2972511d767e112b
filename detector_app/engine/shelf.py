"""The teacher's named profiles, one file each in the home folder."""

import unicodedata
from pathlib import Path

from detector_app.errors import AppError
from detector_app.files import set_aside, sole_writer, write_atomically, writing
from detector_app.paths import home_dir
from detector_app.verdict.named import MAX_BYTES, NamedProfile, checked_name

SUFFIX = ".essaylens-profile"


def profile_names() -> list[str]:
    return sorted(_stored(), key=str.casefold)


def stored_name(name: str) -> str | None:
    """The stored profile that this name stands for. Case makes no difference, as on Windows."""
    wanted = checked_name(name).casefold()
    return next((stored for stored in _stored() if stored.casefold() == wanted), None)


def load_named(name: str) -> NamedProfile:
    stored = _existing(name)
    return read_profile(_stored()[stored]).renamed(stored)


def check_free(name: str) -> None:
    if taken := stored_name(name):
        raise AppError("profile_exists", taken)


def save_named(named: NamedProfile, replace: bool = False) -> str:
    """Returns the name that it has on the shelf."""
    with sole_writer(_folder()):
        if not replace:
            check_free(named.name)
        name = stored_name(named.name) or named.name
        path = _stored().get(name, _folder() / f"{name}{SUFFIX}")
        with writing(path):
            if path.exists() and _is_damaged(path):
                set_aside(path)
            write_atomically(path, named.renamed(name).to_bytes())
    return name


def delete_named(name: str) -> None:
    path = _stored()[_existing(name)]
    with writing(path):
        path.unlink()


def read_profile(path: Path) -> NamedProfile:
    try:
        if not path.is_file():
            raise FileNotFoundError
        with path.open("rb") as file:
            return NamedProfile.from_bytes(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise AppError("profile_unreadable", str(path)) from error


def write_profile(named: NamedProfile, path: Path) -> None:
    with sole_writer(path.parent), writing(path):
        write_atomically(path, named.to_bytes())


def _is_damaged(path: Path) -> bool:
    """Raises for one from a newer release, and for one that cannot be opened."""
    try:
        read_profile(path)
    except AppError as error:
        if error.code in ("profile_newer", "profile_unreadable"):
            raise
        return True
    return False


def _folder() -> Path:
    return home_dir() / "profiles"


def _stored() -> dict[str, Path]:
    return {unicodedata.normalize("NFC", path.stem): path for path in _folder().glob(f"*{SUFFIX}")}


def _existing(name: str) -> str:
    stored = stored_name(name)
    if stored is None:
        raise AppError("profile_missing", name)
    return stored

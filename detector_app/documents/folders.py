"""The files in a folder."""

from collections.abc import Iterator
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from detector_app.cancel import CancelToken
from detector_app.documents.opening import disk_errors
from detector_app.errors import AppError


def files_at(path: Path, cancel: CancelToken, given: bool = True) -> Iterator[tuple[Path, AppError | None]]:
    """What cannot be looked at comes with the reason. Inside a folder, pipes and links to folders are passed over."""
    cancel.check()
    try:
        with disk_errors():
            mode = path.stat().st_mode
            if not S_ISDIR(mode):
                if given or S_ISREG(mode):
                    yield path, None
            elif given or not path.is_symlink():
                for entry in sorted(path.iterdir()):
                    if not is_litter(entry.name):
                        yield from files_at(entry, cancel, given=False)
    except AppError as error:
        yield path, error


def is_litter(name: str) -> bool:
    """Hidden files, and what word processors, archivers and Windows leave behind."""
    return name.startswith((".", "~$", "~WR", "__MACOSX")) or name.lower() in ("thumbs.db", "desktop.ini")

"""Installs the Debian package on this machine, uses it without privileges, and removes it."""

import shutil
import subprocess
from pathlib import Path
from typing import Any

from host import Failure, apt, files_in, need_packages, run
from screen import virtual_screen
from smoke_checks import check_commands, check_window, expect, write_essays
from targets import LINUX

_HOME = Path(LINUX.home).parent
_ENTRY = Path("/usr/share/applications/essaylens.desktop")
_USER = "nobody"


def smoke_test(scratch: Path, pictures: Path, hancom: list[Path]) -> None:
    if _HOME.exists():
        raise Failure(f"EssayLens is installed in {_HOME}, and the smoke test would remove it.")
    need_packages("desktop-file-utils", "libglib2.0-bin")
    apt("install", LINUX.installer)
    try:
        run("desktop-file-validate", _ENTRY)
        _use(scratch, pictures, hancom)
    finally:
        apt("purge", "essaylens")
    expect(not _HOME.exists() and not _ENTRY.exists(), "removing the package leaves nothing of it")
    expect(Path("김선생/.local/share/EssayLens/home/scans.sqlite") in files_in(scratch), "the user's scans stay")


def _use(scratch: Path, pictures: Path, hancom: list[Path]) -> None:
    essays = write_essays(scratch / "김선생", hancom)
    typed = shutil.copy(essays.korean, scratch / "essay.hwp")
    run("chown", "-R", _USER, scratch)
    environment = {"PATH": "/usr/bin", "HOME": str(essays.folder.parent), "LANG": "C.UTF-8", "LANGUAGE": "ko"}
    teacher: dict[str, Any] = {"user": _USER, "group": "nogroup", "extra_groups": [], "cwd": scratch}

    def essaylens(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = ["essaylens", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment, **teacher)

    check_commands(essaylens, essays, has_keyring=False)
    with virtual_screen(pictures) as screen:
        desktop = environment | {"DISPLAY": screen.display}
        # The app inherits the pipe, which so stays open for as long as the app runs.
        launch = subprocess.Popen(["gio", "launch", _ENTRY], stdout=subprocess.PIPE, env=desktop, **teacher)
        check_window(screen, str(typed))
        screen.press("alt+F4")
        launch.communicate(timeout=60)
        expect(True, "closing the window ends the app")

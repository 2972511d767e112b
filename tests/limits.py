"""What to put before a command so that it meets a full disk or a read-only folder."""

import os
import shutil
from pathlib import Path

import pytest


def disk_of(size: int) -> list[str]:
    """No file can grow past `size` bytes."""
    return [_program("prlimit"), f"--fsize={size}"]


def read_only(folder: Path) -> list[str]:
    """Root is held to the permissions too."""
    program = _program("setpriv")
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(path.stat().st_mode & 0o555)
    return [] if os.getuid() else [program, "--bounding-set=-dac_override", "--inh-caps=-dac_override"]


def _program(name: str) -> str:
    return shutil.which(name) or pytest.skip(f"needs {name}")

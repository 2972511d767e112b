"""The machine that builds: its programs, its packages, and the stages that it keeps."""

import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
BUILD = ROOT / "build" / "installers"
STAGED_MODELS = BUILD / "models"
DIST = ROOT / "dist"


class Failure(SystemExit):
    """Ends a build or a smoke test with a message."""


def tell(message: str) -> None:
    print(message, flush=True)


def run(*command: str | Path, **options: Any) -> str:
    """Its standard output. Its complaints go to the terminal."""
    try:
        done = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", errors="replace", **options)
    except FileNotFoundError as error:
        raise Failure(f"{command[0]} is needed, and is not on the PATH.") from error
    if done.returncode:
        raise Failure(f"{done.stdout[-4000:]}\n{' '.join(map(str, command))} ended with status {done.returncode}.")
    return str(done.stdout)


def apt(*arguments: str | Path) -> None:
    sudo = ["sudo"] if os.geteuid() else []
    run(*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y", "--no-install-recommends", *arguments)


def need_packages(*packages: str) -> None:
    """Debian's packages. Nothing is done on macOS."""
    if sys.platform != "linux":
        return
    # Ubuntu has renamed some libraries, which provide their old names.
    listed = run("dpkg-query", "--show", "--showformat", "${db:Status-Status} ${Package} ${Provides}\n").splitlines()
    present = {name for line in listed if line.startswith("installed") for name in line.replace(",", " ").split()}
    if absent := sorted(set(packages) - present):
        tell(f"Installing {', '.join(absent)}")
        apt("update")
        apt("install", *absent)


def remove(paths: Iterable[Path]) -> None:
    for path in list(paths):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def emptied(folder: Path) -> Path:
    remove([folder])
    folder.mkdir(parents=True)
    return folder


def cached(folder: Path, inputs: Iterable[str], fill: Callable[[Path], object]) -> Path:
    """`fill` makes the folder, unless it has already finished doing so from the same inputs."""
    stamp, digest = folder.with_name(f"{folder.name}.stamp"), hashlib.sha256("\0".join(inputs).encode()).hexdigest()
    if not (folder.is_dir() and stamp.is_file() and stamp.read_text() == digest):
        tell(f"Making {folder.name}")
        remove([stamp, folder])
        folder.parent.mkdir(parents=True, exist_ok=True)
        fill(folder)
        stamp.write_text(digest)
    return folder


def link_tree(source: Path, target: Path) -> None:
    """A copy that shares its files with the original: replace them, and never write to them."""
    shutil.copytree(source, target, symlinks=True, copy_function=os.link, dirs_exist_ok=True)


def files_in(folder: Path) -> list[Path]:
    """Relative to the folder, in order."""
    return sorted(path.relative_to(folder) for path in folder.rglob("*") if not path.is_dir())


def size_of(folder: Path) -> int:
    return sum((folder / file).lstat().st_size for file in files_in(folder))

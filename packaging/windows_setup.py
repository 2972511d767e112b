"""Makes the Windows installer with NSIS."""

import shutil
import tempfile
from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path, PureWindowsPath

from bundle import MODELS
from bundled_models import BUNDLED
from host import BUILD, HERE, Failure, files_in, need_packages, run, size_of
from pack_weights import pack
from pictures import write_icon, write_wizard_picture
from project import Project
from targets import START, WINDOWS
from unpack_weights import PACKED

MAX_BYTES = 1_200_000_000


def package(bundle: Path, project: Project) -> None:
    command = f'@"%~dp0runtime\\python.exe" {" ".join(START)} %*\n'
    (bundle / "essaylens.cmd").write_text(command, "ascii", newline="\r\n")
    for script in (HERE / "windows" / "forget_keys.py", HERE / "unpack_weights.py"):
        shutil.copyfile(script, bundle / script.name)
    restored = files_in(bundle)
    pack(bundle / MODELS, [spec.key for spec in BUNDLED])
    draft = BUILD / WINDOWS.installer.name
    compile_setup(bundle, project.version, draft, restored)
    if (size := draft.stat().st_size) > MAX_BYTES:
        raise Failure(f"{draft} has {size:,} bytes, and may have {MAX_BYTES:,}.")
    draft.replace(WINDOWS.installer)


def compile_setup(bundle: Path, version: str, installer: Path, restored: Iterable[Path] = ()) -> None:
    """`restored` are files that are made on the teacher's computer, and that the uninstaller must also know."""
    need_packages("nsis")
    write_icon(bundle / "essaylens.ico")
    files = files_in(bundle)
    with tempfile.TemporaryDirectory() as scratch:
        write_wizard_picture(Path(scratch, "wizard.bmp"))
        Path(scratch, "install.nsh").write_text("\n".join(install_lines(files)), "utf-8")
        Path(scratch, "uninstall.nsh").write_text("\n".join(uninstall_lines(sorted({*files, *restored}))), "utf-8")
        values = {
            "VERSION": version,
            "BUNDLE": bundle,
            "GENERATED": scratch,
            "OUTPUT": installer,
            "START": " ".join(START),
            "MODELS": PureWindowsPath(MODELS),
            "KILOBYTES": size_of(bundle) // 1024,
            "LONGEST_NAME": max(len(str(file)) for file in files),
        }
        defines = [f"-D{name}={value}" for name, value in values.items()]
        run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *defines, HERE / "windows" / "setup.nsi")


def install_lines(files: list[Path]) -> Iterator[str]:
    for folder, own in groupby(sorted(files, key=lambda file: file.parent), lambda file: file.parent):
        yield f"SetOutPath {_installed(folder)}"
        for file in own:
            yield f"SetCompress {'off' if file.suffix == PACKED else 'auto'}"
            yield f'File "${{BUNDLE}}/{file}"'


def uninstall_lines(files: list[Path]) -> Iterator[str]:
    """Each file by name, and each folder only if that leaves it empty."""
    yield from (f"Delete {_installed(file)}" for file in files)
    folders = {folder for file in files for folder in file.parents[:-1]}
    yield from (f"RMDir {_installed(folder)}" for folder in sorted(folders, reverse=True))


def _installed(path: Path) -> str:
    name = PureWindowsPath("$INSTDIR", str(path).replace("$", "$$"))
    return f'"{name}"'

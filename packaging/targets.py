"""The systems that there is an installer for."""

from dataclasses import dataclass
from pathlib import Path

from host import DIST

PYTHON = "3.12"
START = ("-I", "-X", "utf8", "-m", "detector_app.cli.main")
"""Python's arguments in every launcher. `-I` keeps out whatever other Python the teacher has."""


@dataclass(frozen=True)
class Target:
    name: str
    conda_platform: str
    wheel_platform: str
    library: str
    """The standard library's folder in the runtime."""
    home: str
    """Where the runtime ends up, for the few paths that conda's binaries hold. Windows' hold none."""
    installer: Path

    def packages(self, runtime: Path) -> Path:
        return runtime / self.library / "site-packages"


WINDOWS = Target("windows", "win-64", "x86_64-pc-windows-msvc", "Lib", "/runtime", DIST / "EssayLens-Setup.exe")
LINUX = Target(
    "linux",
    "linux-64",
    "x86_64-manylinux_2_34",
    f"lib/python{PYTHON}",
    "/opt/essaylens/runtime",
    DIST / "essaylens_amd64.deb",
)
MACOS = Target(
    "macos",
    "osx-arm64",
    "aarch64-apple-darwin",
    f"lib/python{PYTHON}",
    "/Applications/EssayLens.app/Contents/Resources/runtime",
    DIST / "EssayLens.dmg",
)
TARGETS = {target.name: target for target in (WINDOWS, LINUX, MACOS)}

OLDEST_MACOS = "14.0"
"""ONNX Runtime has no wheel for an older one, nor for Intel Macs."""

QT_PACKAGES = ("libdbus-1-3", "libegl1", "libfontconfig1", "libgl1", "libglib2.0-0", "libxkbcommon0")
"""Debian's packages that Qt needs even without a window."""

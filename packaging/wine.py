"""A fresh Windows for a teacher with a Korean name: Debian 13's Wine, since Debian 12's opens no Qt 6 window."""

import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

from host import BUILD, DIST, Failure, cached, need_packages, run

USER = "김선생"
_SUITE = "trixie"
_PACKAGES = (
    *("wine64", "wine", "fonts-nanum", "bash", "coreutils", "libfontconfig1", "libfreetype6", "libgnutls30t64"),
    *("libxrender1", "libxi6", "libxrandr2", "libxcursor1", "locales"),
)
_SECONDS = 900


@dataclass(frozen=True)
class Wine:
    """`folder` is the only one that Wine may write to, and has the same path on both sides."""

    root: Path
    folder: Path
    display: str

    @property
    def drive(self) -> Path:
        return self.folder / "prefix" / "drive_c"

    @property
    def user(self) -> Path:
        return self.drive / "users" / USER

    def path(self, path: Path) -> str:
        """As Windows programs name it."""
        if path.is_relative_to(self.drive):
            return str(PureWindowsPath("C:/", path.relative_to(self.drive)))
        return str(PureWindowsPath("Z:", path))

    def run(self, *arguments: str | Path) -> subprocess.CompletedProcess[str]:
        # Into files, since Wine's own services would hold a pipe open.
        output, errors = self.folder / "output", self.folder / "errors"
        with output.open("wb") as first, errors.open("wb") as second:
            command = self._command(arguments)
            done = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=first, stderr=second, timeout=_SECONDS)
        texts = (file.read_text("utf-8", "replace") for file in (output, errors))
        return subprocess.CompletedProcess(arguments, done.returncode, *texts)

    def start(self, *arguments: str | Path, locale: str = "ko_KR") -> subprocess.Popen[bytes]:
        nothing = subprocess.DEVNULL
        return subprocess.Popen(self._command(arguments, locale), stdin=nothing, stdout=nothing, stderr=nothing)

    def server(self, option: str) -> None:
        nothing = subprocess.DEVNULL
        command = [*self._inside("ko_KR"), "/usr/lib/wine/wineserver64", option]
        subprocess.run(command, stdin=nothing, stdout=nothing, stderr=nothing, timeout=_SECONDS, check=False)

    def _command(self, arguments: tuple[str | Path, ...], locale: str = "ko_KR") -> list[str]:
        named = [self.path(argument) if isinstance(argument, Path) else argument for argument in arguments]
        return [*self._inside(locale), "/usr/lib/wine/wine64", *named]

    def _inside(self, locale: str) -> list[str]:
        environment = {
            "PATH": "/usr/bin",
            "HOME": self.folder,
            "USER": USER,
            "LC_ALL": f"{locale}.UTF-8",
            "DISPLAY": self.display,
            "WINEPREFIX": self.drive.parent,
            "WINEDEBUG": "-all",
            # A crash would wait for the debugger, and numpy needs Microsoft's own C library.
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=;ucrtbase=n,b",
        }
        mounts = (
            *("--bind", self.root, "/", "--proc", "/proc", "--dev", "/dev", "--ro-bind", "/sys", "/sys"),
            *("--bind", self.folder / "tmp", "/tmp", "--bind", "/tmp/.X11-unix", "/tmp/.X11-unix"),
            *("--bind", self.folder, self.folder, "--ro-bind", DIST, DIST, "--chdir", self.folder),
        )
        settings = (f"{name}={value}" for name, value in environment.items())
        return ["bwrap", "--unshare-net", *map(str, mounts), "/usr/bin/env", "-i", *settings]


@contextmanager
def fresh_windows(folder: Path, display: str) -> Iterator[Wine]:
    """It has no network."""
    need_packages("bubblewrap", "mmdebstrap", "debian-archive-keyring")
    wine = Wine(cached(BUILD / "wine", [_SUITE, *_PACKAGES], _bootstrap), folder, display)
    (folder / "tmp").mkdir()
    fonts = wine.drive / "windows" / "Fonts"
    fonts.mkdir(parents=True)
    for font in wine.root.glob("usr/share/fonts/truetype/nanum/NanumGothic*.ttf"):
        shutil.copy(font, fonts)
    try:
        wine.server("--persistent")
        if (booted := wine.run("wineboot", "--init")).returncode:
            raise Failure(f"Wine did not start.\n{booted.stderr}")
        yield wine
    finally:
        wine.server("--kill")
        wine.server("--wait")


def _mirror() -> str:
    """The one that this machine takes Debian from."""
    found = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Label: Debian").split()
    if not found:
        raise Failure("The Windows smoke test needs Debian, with its package lists. Run apt-get update.")
    return found[0]


def _bootstrap(root: Path) -> None:
    """Packages are only unpacked, so what their scripts would do is done here."""
    run("mmdebstrap", "--quiet", "--variant=extract", f"--include={','.join(_PACKAGES)}", _SUITE, root, _mirror())
    (root / "usr/bin/sh").symlink_to("bash")
    (root / "etc/passwd").write_text("root:x:0:0::/root:/bin/sh\n")
    zlib = bytearray((root / "usr/x86_64-w64-mingw32/lib/zlib1.dll").read_bytes())
    zlib[64:96] = b"Wine builtin DLL".ljust(32, b"\0")
    (root / "usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll").write_bytes(zlib)
    (root / "usr/lib/locale").mkdir(exist_ok=True)
    run("gunzip", root / "usr/share/i18n/charmaps/UTF-8.gz")
    for locale in ("ko_KR", "en_US"):
        run("chroot", root, "localedef", "-f", "UTF-8", "-i", locale, f"{locale}.UTF-8")

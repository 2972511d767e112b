"""Makes the Debian package."""

import shutil
from pathlib import Path

from host import BUILD, HERE, emptied, run, size_of
from pictures import SVG
from project import Project
from targets import LINUX, PYTHON, QT_PACKAGES, START

_DEPENDS = (
    *QT_PACKAGES,
    *("libc6 (>= 2.34)", "libstdc++6", "libzstd1", "ca-certificates", "fonts-nanum | fonts-noto-cjk"),
    *("libx11-xcb1", "libxcb-cursor0", "libxcb-icccm4", "libxcb-image0", "libxcb-keysyms1", "libxcb-randr0"),
    *("libxcb-render-util0", "libxcb-shape0", "libxcb-shm0", "libxcb-sync1", "libxcb-xfixes0", "libxcb-xkb1"),
    *("libxkbcommon-x11-0", "libwayland-client0", "libwayland-cursor0", "libwayland-egl1"),
)


def package(bundle: Path, project: Project) -> None:
    root = emptied(BUILD / "deb")

    def at(path: str | Path) -> Path:
        place = root / Path(path).relative_to("/")
        place.parent.mkdir(parents=True, exist_ok=True)
        return place

    home = Path(LINUX.home).parent
    bundle.rename(at(home))
    launcher = at("/usr/bin/essaylens")
    launcher.write_text(f'#!/bin/sh\nexec {LINUX.home}/bin/python{PYTHON} {" ".join(START)} "$@"\n')
    launcher.chmod(0o755)
    shutil.copyfile(HERE / "linux" / "essaylens.desktop", at("/usr/share/applications/essaylens.desktop"))
    shutil.copyfile(SVG, at("/usr/share/icons/hicolor/scalable/apps/essaylens.svg"))
    shutil.copyfile(at(home / "licences" / "README.txt"), at("/usr/share/doc/essaylens/copyright"))
    control = {
        "Package": "essaylens",
        "Version": project.version,
        "Architecture": "amd64",
        "Maintainer": "EssayLens",
        "Section": "education",
        "Priority": "optional",
        "Installed-Size": size_of(root) // 1024,
        "Depends": ", ".join(_DEPENDS),
        "Description": project.description,
    }
    at("/DEBIAN/control").write_text("".join(f"{name}: {value}\n" for name, value in control.items()), "utf-8")
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z3", "--build", root, LINUX.installer)

"""Makes the macOS disk image. Only its last step needs a Mac."""

import plistlib
import sys
from pathlib import Path

from host import BUILD, Failure, emptied, run, size_of
from pictures import write_icon
from project import Project
from targets import MACOS, OLDEST_MACOS, PYTHON, START


def package(bundle: Path, project: Project) -> None:
    volume = emptied(BUILD / "dmg")
    contents = volume / "EssayLens.app" / "Contents"
    launcher = emptied(contents / "MacOS") / "essaylens"
    python = f'"$(dirname "$0")/../Resources/runtime/bin/python{PYTHON}"'
    launcher.write_text(f'#!/bin/sh\nexec {python} {" ".join(START)} "$@"\n')
    launcher.chmod(0o755)
    write_icon(bundle / "essaylens.icns")
    bundle.rename(contents / "Resources")
    about = {
        "CFBundleName": "EssayLens",
        "CFBundleIdentifier": "org.essaylens.EssayLens",
        "CFBundleExecutable": launcher.name,
        "CFBundleIconFile": "essaylens.icns",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": project.version,
        "CFBundleVersion": project.version,
        "CFBundleLocalizations": ["en", "ko"],
        "LSArchitecturePriority": ["arm64"],  # Finder would start a script under Rosetta.
        "LSMinimumSystemVersion": OLDEST_MACOS,
        "NSHighResolutionCapable": True,
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(about))
    (volume / "Applications").symlink_to("/Applications")
    if sys.platform != "darwin":
        raise Failure(f"The app is laid out in {volume}. Making the disk image needs a Mac.")
    megabytes = size_of(contents) * 13 // 10 // 2**20  # hdiutil's own estimate can fall short.
    image = ("-volname", "EssayLens", "-fs", "HFS+", "-format", "UDZO", "-size", f"{megabytes}m")
    run("hdiutil", "create", "-ov", *image, "-srcfolder", volume, MACOS.installer)

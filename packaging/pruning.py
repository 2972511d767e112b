"""What the installed app never loads."""

import re
from pathlib import Path

from host import remove
from targets import PYTHON, WINDOWS, Target

QT_MODULES = {"Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets"}
"""The app's and pyqtgraph's."""

_QT_LIBRARIES = QT_MODULES | {"DBus", "XcbQpa", "WaylandClient", "WaylandEglClientHwIntegration"}
_QT_FILE = re.compile(r"(?:lib)?Qt6?([A-Z]\w*)\.")
_QT_PLUGINS = re.compile(
    r"""(styles | iconengines | platformthemes | wayland-(decoration|graphics-integration)-client)/.*
    | wayland-shell-integration/libxdg-shell.so
    | platforms/(lib)?q(windows|cocoa|xcb|wayland-\w+|offscreen)\.\w+
    | imageformats/(lib)?q(svg|ico|jpeg)\.\w+
    | platforminputcontexts/lib(compose|ibus).*""",
    re.VERBOSE,
)
_QT_TOOLS = (
    *("*.exe", "*.app", "*.lib", "*qml*", "assistant", "designer", "linguist", "lrelease", "lupdate", "libexec"),
    *("doc", "glue", "include", "metatypes", "resources", "scripts", "typesystems", "opengl32sw.dll"),
)
# Qt's copies are older than the runtime's, and ONNX Runtime cannot load once they are in the process.
_VISUAL_C = ("msvcp140*.dll", "vc*140*.dll", "concrt140.dll")
_IN_PACKAGES = (
    *("**/*.pyi", "numpy/**/tests", "numpy/_core/include", "numpy/f2py", "pyqtgraph/examples", "pyqtgraph/opengl"),
    *("onnxruntime/datasets", "onnxruntime/quantization", "onnxruntime/tools", "onnxruntime/transformers"),
    *("onnxruntime/capi/onnxruntime.dll", "onnxruntime/capi/libonnxruntime.*"),  # The extension has its own copy.
)
_IN_STANDARD_LIBRARY = (
    *("**/__pycache__", "site-packages/*", "config-*", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test"),
    *("tkinter", "turtle*", "venv", "curses", "lib-dynload/_curses*", "lib-dynload/readline*"),
)
_IN_RUNTIME = (
    *("conda-meta", "etc", "include", "man", "ssl", "share/doc", "share/info", "share/man", "compiler_compat"),
    *("*-conda*", "**/*.a", "**/*.pdb", "**/_tkinter*", "**/_test*.pyd", "**/_test*.so", "lib/pkgconfig"),
)
_IN_WINDOWS_RUNTIME = ("bin", "lib", "libs", "Scripts", "Tools", "Library/[!b]*", "Library/bin/*.exe")


def prune_python(runtime: Path, target: Target) -> None:
    _remove_matches(runtime / target.library, _IN_STANDARD_LIBRARY)
    _remove_matches(runtime, _IN_RUNTIME)
    if target is WINDOWS:
        _remove_matches(runtime, _IN_WINDOWS_RUNTIME)
        remove(file for file in runtime.glob("Library/bin/*") if (runtime / file.name).exists())
    else:
        remove(file for file in runtime.glob("bin/*") if file.name != f"python{PYTHON}")
        _remove_matches(runtime, ("lib/libpython*", "lib/python3.1"))  # The interpreter is linked statically.
    remove(link for link in runtime.rglob("*") if link.is_symlink() and not link.exists())


def prune_libraries(packages: Path) -> None:
    _remove_matches(packages, _IN_PACKAGES)
    _remove_matches(packages / "shiboken6", (*_VISUAL_C, "*.lib"))
    pyside = packages / "PySide6"
    for qt in (pyside, pyside / "Qt"):  # Windows has it all in the first.
        _remove_matches(qt, (*_QT_TOOLS, *_VISUAL_C))
        for folder, wanted in ((qt, QT_MODULES), (qt / "lib", _QT_LIBRARIES)):
            remove(file for file in folder.glob("*") if (name := _QT_FILE.match(file.name)) and name[1] not in wanted)
        remove(file for file in qt.glob("plugins/*/*") if not _QT_PLUGINS.fullmatch(f"{file.parent.name}/{file.name}"))
        remove(file for file in qt.glob("translations/*") if file.stem not in ("qtbase_ko", "qtbase_en"))


def _remove_matches(folder: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        remove(folder.glob(pattern))

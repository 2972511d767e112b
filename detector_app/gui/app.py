"""Start-up: missing streams, the log, and only then the window's imports."""

import gc
import os
import sys
from importlib import import_module
from pathlib import Path

from detector_app.errors import AppError
from detector_app.files import clear_up_after_a_crash
from detector_app.logs import log_unexpected, start_log
from detector_app.paths import home_dir, models_dir


def main() -> int:
    for name in ("stdout", "stderr"):  # Under pythonw there are none.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    start_log()
    clear_up_after_a_crash()
    try:
        return _run()
    except Exception as error:
        log_unexpected(error)
        _say_that_it_cannot_start(error)
        raise


def _run() -> int:
    import_module("detector_app.models.sessions")  # On Windows, ONNX Runtime can fail to load after Qt.
    from PySide6.QtCore import QLibraryInfo, QTimer, QTranslator
    from PySide6.QtWidgets import QApplication

    from detector_app.engine.check import Engine
    from detector_app.gui.help.unexpected import Unexpected
    from detector_app.gui.main_window import MainWindow
    from detector_app.models.installed import ModelFolder

    application = QApplication(sys.argv[:1])
    application.setApplicationName("EssayLens")
    application.setDesktopFileName("essaylens")
    window = MainWindow(Engine(ModelFolder(models_dir())))
    buttons_and_menus = QTranslator(application)  # Those that Qt itself supplies.
    if buttons_and_menus.load(
        f"qtbase_{window.say.language}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    ):
        application.installTranslator(buttons_and_menus)
    Unexpected(window, window.say).install()
    window.show()
    if not _can_write(home_dir()):
        window.show_failure(AppError("home_unwritable", str(home_dir())))
    # The window's thread waits for the collector's every pass, and for the GIL at each call from Qt into Python.
    gc.freeze()
    sys.setswitchinterval(0.001)
    QTimer.singleShot(0, window.load_models)
    return application.exec()


def _can_write(folder: Path) -> bool:
    trial = folder / f"trial-{os.getpid()}"
    try:
        trial.mkdir(exist_ok=True)
        trial.rmdir()
    except OSError:
        return False
    return True


def _say_that_it_cannot_start(error: Exception) -> None:
    """Started from a shortcut, the app would otherwise just not appear. It imports little, as an import may be why."""
    from PySide6.QtCore import QLocale
    from PySide6.QtWidgets import QApplication

    from detector_app.gui.widgets import tell_and_wait
    from detector_app.wording.catalogue import Wording

    if QApplication.instance() is None:
        QApplication(sys.argv[:1])
    say = Wording(QLocale.system().uiLanguages()[0])
    tell_and_wait(say("help.cannot_start", kind=type(error).__name__, folder=home_dir()))

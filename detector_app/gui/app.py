"""Start-up: missing streams, the log, and only then the window's imports."""

import os
import sys
from pathlib import Path

from detector_app.logs import start_log


def main() -> int:
    for name in ("stdout", "stderr"):  # Under pythonw there are none.
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    start_log()

    import onnxruntime  # noqa: F401  On Windows it can fail to load after Qt.
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from detector_app.engine.check import Engine
    from detector_app.gui.main_window import MainWindow
    from detector_app.models.installed import ModelFolder
    from detector_app.paths import models_dir

    application = QApplication(sys.argv[:1])
    application.setApplicationName("EssayLens")
    window = MainWindow(Engine(ModelFolder(models_dir())))
    sys.excepthook = lambda kind, error, traceback: window.show_failure(error)
    window.show()
    QTimer.singleShot(0, window.ensure_models)
    return application.exec()

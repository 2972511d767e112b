"""Takes the pictures for the guide and the manual, from the real window and the model-written samples."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QEventLoop
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from detector_app.engine.check import Engine
from detector_app.gui.classes.dialog import ClassDialog
from detector_app.gui.main_window import MainWindow
from detector_app.gui.worker import Worker
from detector_app.models.installed import ModelFolder
from detector_app.paths import models_dir, resource
from detector_app.samples import LANGUAGES
from detector_app.settings import Settings, save_settings

MANUAL = Path(__file__).parents[1] / "images"
GUIDE_SIZE, MANUAL_SIZE = (1200, 675), (1366, 768)


def wait_for(*workers: Worker) -> None:
    while any(worker.busy for worker in workers):
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def take(window: QWidget, size: tuple[int, int], file: Path, *workers: Worker) -> None:
    window.resize(*size)
    wait_for(*workers)
    QTest.qWait(500)
    window.grab().save(str(file), quality=0)


def take_all(engine: Engine, language: str) -> None:
    save_settings(Settings.model_validate({"language": language, "theme": "light"}))
    window = MainWindow(engine)
    window.show()
    take(window, GUIDE_SIZE, resource("guide", "images", f"{language}-start.png"))
    window.welcome.essay_button.click()
    take(window, GUIDE_SIZE, resource("guide", "images", f"{language}-essay.png"), window.worker)
    if language == "en":
        window.results.tabs.setCurrentWidget(window.results.scatter)
        take(window, MANUAL_SIZE, MANUAL / "essay.png")
    window.help.sample_class.trigger()
    dialog = window.findChild(ClassDialog)
    wait_for(*dialog.page.workers)
    dialog.page.roster.view.selectRow(0)
    take(dialog, MANUAL_SIZE, resource("guide", "images", f"{language}-class.png"), *dialog.page.workers)
    if language == "en":
        take(dialog, MANUAL_SIZE, MANUAL / "class.png")
    window.close()


if __name__ == "__main__":
    application, engine = QApplication(), Engine(ModelFolder(models_dir()))
    for language in LANGUAGES:
        with tempfile.TemporaryDirectory() as home:
            os.environ["ESSAYLENS_HOME"] = home
            take_all(engine, language)

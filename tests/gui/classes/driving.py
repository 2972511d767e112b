"""Works the class dialog as a teacher would."""

import threading

from PySide6.QtWidgets import QFileDialog, QMessageBox

from detector_app.engine.check import Engine

PATIENCE = 600_000


class GatedEngine(Engine):
    """Counts its checks, and does only as many as it has been allowed."""

    def __init__(self, models, allowed):
        super().__init__(models)
        self.gate, self.begun, self.checks = threading.Semaphore(allowed), 0, 0

    def check(self, request, cancel=None):
        self.begun += 1
        while not self.gate.acquire(timeout=0.05):
            cancel.check()
        self.checks += 1
        return super().check(request, cancel)


def on_show(parent, kind):
    return next((found for found in parent.findChildren(kind) if found.isVisible()), None)


def answer(dialog, text):
    box = on_show(dialog, QMessageBox)
    next(button for button in box.buttons() if button.text() == text).click()


def checked(page):
    return sum(row.finding is not None for row in page.table.rows)


def export(dialog, name, path):
    menu, text = dialog.page.export.menu(), dialog.parent().say(f"export.{name}")
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == text).trigger()
    if path:
        picker = on_show(dialog, QFileDialog)
        picker.fileSelected.emit(str(path))
        picker.reject()


def told(qtbot, dialog):
    """Waits for a message, and dismisses it."""
    qtbot.waitUntil(lambda: on_show(dialog, QMessageBox) is not None, timeout=PATIENCE)
    box = on_show(dialog, QMessageBox)
    message = box.text()
    box.reject()
    return message

"""The child process that starts the app as usual and then works its window. It prints a line for each timed step."""

import json
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from detector_app.cli.main import main

if TYPE_CHECKING:  # When they are imported is the app's own business.
    from detector_app.gui.classes.dialog import ClassDialog
    from detector_app.gui.main_window import MainWindow

_TICK_MS = 5
_PATIENCE_SECONDS = 10


class Scenes:
    def __init__(self, window: "MainWindow", launched: float) -> None:
        self._window, self._start, self._last_tick, self._stall = window, launched, time.time(), 0.0

    def start(self, essay: str) -> None:
        self._step(self._window.windowHandle().isExposed)
        self._check(essay)
        self._step(lambda: self._window.results.result)

    def essay(self, essay: str) -> None:
        self._begin()
        self._check(essay)
        self._step(lambda: self._window.results.result)
        self._step(lambda: (result := self._window.results.result) and result.drops)

    def whole_class(self, folder: str) -> None:
        dialog = self._classes(folder)
        self._begin()
        dialog.form.start_button.click()
        self._step(lambda: (rows := dialog.page.table.rows) and all(row.finding for row in rows))
        self._step(lambda: not dialog.page.run.worker.busy)

    def open_files(self, *paths: str) -> None:
        for path in paths:
            self._window.essay.editor.clear()
            self._begin()
            self._window.essay.open_file(Path(path))
            self._step(self._window.essay.check_button.isEnabled)

    def heat_map(self, essay: str, copies: int) -> None:
        pane = self._window.results
        self._check(essay)
        self._begin()
        result = pane.result
        assert result and result.drops
        text, drops = f"{result.essay.original}\n", result.drops
        passages = tuple(
            tuple(replace(w, span=replace(w.span, start=w.span.start + by, end=w.span.end + by)) for w in words)
            for by in range(0, copies * len(text), len(text))
            for words in drops.by_passage
        )
        long = replace(result.essay, original=text * copies)
        pane.show_result(replace(result, essay=long, drops=replace(drops, by_passage=passages)))
        self._begin()
        pane.tabs.setCurrentWidget(pane.drops)
        self._step(lambda: not pane.drops.filling.isActive())
        assert pane.drops.text.document().characterCount() > len(long.original) - copies

    def stored(self, place: int) -> None:
        page = self._stored_scan(place).page
        self._step(lambda: page.table.rows and _idle())
        self._begin()
        page.tabs.setCurrentWidget(page.chart)
        self._step(_idle)

    def reports(self, place: int, *targets: tuple[str, str]) -> None:
        dialog = self._stored_scan(place)
        for key, path in targets:
            self._export(dialog, key, path)
            self._step(lambda: not dialog.page.run.worker.busy)
            assert Path(path).exists()
            for box in dialog.findChildren(QMessageBox):
                box.close()

    def cancel(self, long: str, short: str, folder: str, reports: str, delays: list[float]) -> None:
        window = self._window
        self._check(long)
        self._cancel(delays[0], window.cancel_button.click)
        self._check(short)
        for essay, waited in ((long, lambda: True), (short, lambda: window.results.result)):
            for delay in delays:
                self._begin()
                self._check(essay)
                self._wait(waited)
                self._cancel(delay, window.cancel_button.click)
        dialog = self._stored_scan(0)
        for delay in delays:
            self._export(dialog, "every", reports)
            self._cancel(delay, dialog.page.bar.cancel.click)
        for delay in delays:
            dialog.close()
            dialog = self._classes(folder)
            dialog.form.start_button.click()
            self._cancel(delay, dialog.page.bar.cancel.click)

    def _check(self, essay: str) -> None:
        self._window.essay.editor.replace_all(Path(essay).read_text("utf-8"))
        self._window.essay.check_button.click()

    def _classes(self, *paths: str) -> "ClassDialog":
        dialog = self._window.open_class(list(map(Path, paths)))
        assert dialog
        self._begin()
        return dialog

    def _stored_scan(self, place: int) -> "ClassDialog":
        dialog = self._classes()
        dialog.history.view.selectRow(place)
        dialog.history.open_button.click()
        return dialog

    def _export(self, dialog: "ClassDialog", key: str, path: str) -> None:
        self._begin()
        dialog.page.roster.view.selectRow(0)
        menu = dialog.page.export.menu()
        menu.aboutToShow.emit()
        next(action for action in menu.actions() if action.text() == self._window.say(f"export.{key}")).trigger()
        chooser = next(one for one in dialog.findChildren(QFileDialog) if one.isVisible())
        chooser.hide()
        self._begin()
        chooser.fileSelected.emit(path)
        chooser.close()

    def _cancel(self, delay: float, click: Callable[[], None]) -> None:
        due = time.time() + delay
        self._wait(lambda: time.time() >= due)
        assert not _idle(), "There was nothing left to cancel"
        self._start, self._stall = time.time(), 0.0
        click()
        self._step(_idle)

    def _begin(self) -> None:
        """Sets the clock to zero, once the app has nothing to do."""
        self._wait(_idle)
        self._start, self._stall = time.time(), 0.0

    def _step(self, done: Callable[[], object]) -> None:
        self._wait(done)
        print(json.dumps([self._start, time.time(), self._stall]), flush=True)

    def _wait(self, done: Callable[[], object]) -> None:
        """Runs the event loop until `done` has held for three ticks, so that what was done is also painted."""
        loop, timer = QEventLoop(), QTimer(interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        held, worked = 0, time.time()
        timer.timeout.connect(loop.quit)
        timer.start()
        while held < 3:
            loop.exec()
            now = time.time()
            self._stall, self._last_tick = max(self._stall, now - self._last_tick), now
            held, worked = held + 1 if done() else 0, worked if _idle() else now
            assert now < worked + _PATIENCE_SECONDS, "The app has stopped short of it"


def _idle() -> bool:
    """The window shows a cancelled job as ended before its threads have."""
    return threading.active_count() == 1


def _play(*_: Any) -> int:
    launched, scene, arguments = sys.argv[1:]
    window: Any = next(one for one in QApplication.topLevelWidgets() if type(one).__name__ == "MainWindow")
    try:
        getattr(Scenes(window, float(launched)), scene)(*json.loads(arguments))
    except Exception:  # The app would show it in a message box, and wait.
        sys.__excepthook__(*sys.exc_info())
        return 1
    finally:
        window.close()
    return 0


if __name__ == "__main__":
    with patch.object(QApplication, "exec", _play):
        sys.exit(main([]))

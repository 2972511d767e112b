"""Checks one essay off the window's thread, asking first if any of it would be sent."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine, Request
from detector_app.engine.consultation import request_count
from detector_app.engine.result import Progress, Result
from detector_app.engine.service import Service
from detector_app.gui.consent_dialog import SEND, ConsentDialog
from detector_app.gui.widgets import open_dialog
from detector_app.gui.worker import Post, Worker
from detector_app.llm.endpoint import Endpoint
from detector_app.llm.outgoing import Outgoing
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import destination_words


@dataclass(frozen=True)
class _Preview:
    request: Request
    endpoint: Endpoint
    outgoing: Outgoing | None


class EssayCheck(QObject):
    began = Signal(Request)
    progressed = Signal(Progress)
    grown = Signal(Result)

    def __init__(self, window: QWidget, say: Wording, engine: Engine, service: Service) -> None:
        super().__init__(window)
        self._window, self._say, self._engine, self._service = window, say, engine, service
        self.worker = Worker()
        self.worker.updated.connect(self._updated)

    def start(self, request: Request, endpoint: Endpoint | None) -> None:
        if endpoint:
            self.worker.start(lambda cancel, post: post(_Preview(request, endpoint, self._engine.preview(request))))
        else:
            self._run(request, None)

    def _ask(self, preview: _Preview) -> None:
        def answered(answer: int) -> None:
            if answer:
                self._run(preview.request, preview.endpoint if answer == SEND else None)

        if preview.outgoing is None:
            self._run(preview.request, None)
            return
        destination = destination_words(self._say, preview.endpoint, request_count([preview.outgoing]))
        dialog = ConsentDialog(self._window, self._say, destination, [preview.outgoing])
        dialog.finished.connect(answered)
        open_dialog(dialog)

    def _run(self, request: Request, endpoint: Endpoint | None) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            client = self._service.client(endpoint) if endpoint else None
            for result in self._engine.steps(replace(request, client=client), cancel, post):
                post(result)

        self.worker.start(job)
        self.began.emit(request)

    def _updated(self, update: Progress | Result | _Preview) -> None:
        if isinstance(update, _Preview):
            self._ask(update)
        else:
            (self.progressed if isinstance(update, Progress) else self.grown).emit(update)

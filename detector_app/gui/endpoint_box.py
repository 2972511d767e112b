"""The tick that turns the endpoint on."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox

from detector_app.llm.endpoint import Endpoint
from detector_app.wording.catalogue import Wording


class EndpointBox(QCheckBox):
    """Off at first. Ticking it while no endpoint is set up asks for one."""

    setup_wanted = Signal()

    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self._endpoint: Endpoint | None = None
        self.clicked.connect(self._ticked)

    def chosen(self) -> Endpoint | None:
        return self._endpoint if self.isChecked() else None

    def offer(self, endpoint: Endpoint | None) -> None:
        self._endpoint = endpoint
        self.setText(self._say("essay.use_host", host=endpoint.host) if endpoint else self._say("essay.use_endpoint"))
        self.setChecked(self.chosen() is not None)

    def _ticked(self, ticked: bool) -> None:
        if ticked and self._endpoint is None:
            self.setup_wanted.emit()

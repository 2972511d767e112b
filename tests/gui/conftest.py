import pytest

from detector_app.gui.main_window import MainWindow
from detector_app.settings import Settings, save_settings


@pytest.fixture
def open_window(qtbot, engine):
    def opened(language="en", endpoint=None, engine=engine):
        address, model = (endpoint.base_url, endpoint.model) if endpoint else ("", "")
        save_settings(Settings(language=language, endpoint_address=address, endpoint_model=model))
        window = MainWindow(engine)
        qtbot.addWidget(window)
        window.show()
        window.essay.use_endpoint.setChecked(endpoint is not None)
        return window

    return opened


@pytest.fixture
def finish(qtbot):
    return lambda owner: qtbot.waitUntil(lambda: not owner.worker.busy, timeout=600_000)

import json

import pytest

from detector_app.gui.classes.dialog import ClassDialog
from tests.conftest import ROOT
from tests.gui.classes.driving import PATIENCE, on_show


@pytest.fixture(scope="package")
def essays():
    lines = (ROOT / "corpus" / "mirrors" / "en-02.jsonl").read_text("utf-8").splitlines()
    return sorted((text for line in lines if len((text := json.loads(line)["text"]).split()) > 135), key=len)[:5]


@pytest.fixture
def make_class(tmp_path, essays):
    def made(count, heading=""):
        folder = tmp_path / "1학년 논술"
        folder.mkdir()
        names = ("홍길동", "김철수", "이영희", "박민수", "최지우", "정하늘")
        for number, text in enumerate([*essays, essays[0]][:count]):
            (folder / f"1030{number + 1} {names[number]}.txt").write_text(heading + text, "utf-8")
        return folder

    return made


@pytest.fixture
def settle(qtbot):
    def wait(dialog):
        workers = (*dialog.page.workers, dialog.history.worker, dialog.form.columns.worker)
        qtbot.waitUntil(lambda: not any(worker.busy for worker in workers), timeout=PATIENCE)
        return dialog

    return wait


@pytest.fixture
def begin(drop, settle):
    def begun(window, *paths, send=False):
        drop(window, *paths)
        dialog = settle(on_show(window, ClassDialog))
        dialog.form.use_endpoint.setChecked(send)
        dialog.form.start_button.click()
        return dialog

    return begun


@pytest.fixture
def reopen(settle):
    def reopened(window):
        window.class_button.click()
        dialog = settle(on_show(window, ClassDialog))
        dialog.history.open_button.click()
        return settle(dialog)

    return reopened

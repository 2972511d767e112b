"""Installing from a stand-in for the hub, on loopback."""

import shutil
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock

from detector_app.cancel import Cancelled, CancelToken
from detector_app.errors import AppError
from detector_app.models import export, graphs
from detector_app.models.install import install_from_folder, install_models
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import KOBART, KOBART_BASE
from tests.tiny_kobart import save_tiny_kobart

REQUIRED = replace(KOBART, required=True)


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = self.server.folder / self.path.rsplit("/", 1)[1]
        if self.server.refuse or not path.exists():
            return self.send_error(403 if self.server.refuse else 404)
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        data = path.read_bytes()[start:]
        self.server.starts[path.name] = start
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        return self.wfile.write(data[: self.server.cut_at])

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(kobart_source, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.refuse, server.cut_at, server.starts = kobart_source[0], False, None, {}
        url = f"http://127.0.0.1:{server.server_port}/"
        monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda repository, name, revision: url + name)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def folder(tmp_path):
    return ModelFolder(tmp_path / "models")


def install(folder, spec=REQUIRED, cancel=None, report=lambda step: None):
    return install_models(folder, cancel or CancelToken(), report, [spec])


def test_a_broken_download_installs_nothing_and_is_resumed(hub, folder):
    hub.cut_at = 400_000
    with pytest.raises(AppError, match="download_failed"):
        install(folder)
    assert folder.manifest(REQUIRED) is None

    hub.cut_at, steps = None, []
    assert install(folder, report=steps.append) == []
    assert hub.starts["pytorch_model.bin"] > 200_000
    assert steps[-2].done == steps[-2].total == (hub.folder / "pytorch_model.bin").stat().st_size
    assert not list((folder.root / "downloads").iterdir())

    graph = folder.export_path(REQUIRED, folder.manifest(REQUIRED)) / "score.data"
    graph.write_bytes(graph.read_bytes()[:-1])
    assert folder.manifest(REQUIRED) is None


@pytest.mark.parametrize("stage", ["download", "export"])
def test_cancelling_leaves_nothing_half_installed(hub, folder, stage):
    cancel = CancelToken()
    with pytest.raises(Cancelled):
        install(folder, cancel=cancel, report=lambda step: step.stage == stage and cancel.cancel())
    assert folder.manifest(REQUIRED) is None
    assert not list(folder.root.glob("kobart/*"))


def test_wrong_weights_are_thrown_away(hub, folder):
    with pytest.raises(AppError, match="download_failed"):
        install(folder, replace(REQUIRED, sha256="0" * 64))
    assert not list(folder.root.rglob("*.bin*"))


def test_a_refusal_stops_a_required_model_and_skips_an_optional_one(hub, folder):
    hub.refuse = True
    assert [error.code for error in install(folder, KOBART)] == ["download_refused"]
    with pytest.raises(AppError, match="download_refused"):
        install(folder)


def test_a_second_installer_is_told_to_wait(hub, folder):
    folder.root.mkdir()
    with FileLock(folder.root / "install.lock"), pytest.raises(AppError, match="install_busy"):
        install(folder)


def test_a_folder_without_the_model_is_refused_and_left_alone(folder, tmp_path, kobart_source):
    source = shutil.copytree(kobart_source[0], tmp_path / "mine")
    (source / "tokenizer.json").unlink()
    with pytest.raises(AppError, match="not_a_model"):
        install_from_folder(folder, KOBART, source, CancelToken(), lambda step: None)
    assert (source / "pytorch_model.bin").exists()


def test_a_bare_bart_model_is_exported_and_a_ruined_export_is_refused(tmp_path, samples, monkeypatch):
    for name in ("source", "good", "bad"):
        (tmp_path / name).mkdir()
    save_tiny_kobart(tmp_path / "source", samples["ko"], bare=True)
    assert export.export(KOBART_BASE, tmp_path / "source", tmp_path / "good") < export.TOLERANCE
    monkeypatch.setattr(graphs, "_WEIGHT_RANGE", 1)
    with pytest.raises(export.ExportMismatch):
        export.export(KOBART_BASE, tmp_path / "source", tmp_path / "bad")

"""Installing from a stand-in for the hub, on loopback, and all that can befall a model."""

import os
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

from detector_app import self_test
from detector_app.cancel import Cancelled, CancelToken
from detector_app.cli.main import main
from detector_app.errors import AppError
from detector_app.models import export, quantising
from detector_app.models.install import install_from_folder, install_models
from detector_app.models.installed import ModelFolder
from detector_app.models.packs import import_pack, write_pack
from detector_app.models.probe import probe
from detector_app.models.registry import KOBART, KOBART_BASE
from detector_app.settings import Settings, save_settings
from detector_app.wording.catalogue import Wording
from tests.limits import disk_of, read_only
from tests.servers import PATIENCE
from tests.tiny_kobart import save_tiny_kobart

REQUIRED = replace(KOBART, required=True)

# The command line, with the stand-in for its hub. With PAUSE, it stops for good once that function has returned.
COMMAND = """
import os, pkgutil, sys, threading, huggingface_hub
from detector_app.cli.main import main
huggingface_hub.hf_hub_url = lambda repository, name, revision: os.environ["HUB"] + name
if place := os.environ.get("PAUSE"):
    module, name = place.split(":")
    function = pkgutil.resolve_name(place)
    pause = lambda *given, **named: (function(*given, **named), print("paused", flush=True), threading.Event().wait())
    setattr(pkgutil.resolve_name(module), name, pause)
sys.exit(main(sys.argv[1:]))
"""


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
        self.wfile.write(data[: self.server.cut_at])
        return self.server.cut_at and len(data) > self.server.cut_at and self.server.then()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(kobart_source, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.refuse, server.cut_at, server.starts = kobart_source[0], False, None, {}
        url = f"http://127.0.0.1:{server.server_port}/"
        server.then, server.over = lambda: None, threading.Event()
        monkeypatch.setenv("HUB", url)
        monkeypatch.setattr("huggingface_hub.hf_hub_url", lambda repository, name, revision: url + name)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.over.set()
        server.shutdown()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ESSAYLENS_MODELS", str(tmp_path / "models"))
    return ModelFolder(tmp_path / "models")


@pytest.fixture
def pack(models_with_kobart, tmp_path):
    write_pack(models_with_kobart, KOBART, tmp_path / "pack", CancelToken(), lambda step: None)
    return tmp_path / "pack"


@pytest.fixture
def score(folder, pack):
    """That of the model, which is now installed."""
    import_pack(folder, pack, CancelToken(), lambda step: None)
    return probe(ModelFolder(folder.root).load(KOBART))


@pytest.fixture
def quick_export(models_with_kobart, monkeypatch):
    """Copies an earlier export of the same weights, since PyTorch takes long to start."""

    def copy(spec, source, target, cancel):
        shutil.copytree(models_with_kobart.find(KOBART).path, target, dirs_exist_ok=True)
        return 0.0

    monkeypatch.setattr("detector_app.models.install._export", copy)


def command(*arguments):
    return [sys.executable, "-c", COMMAND, "models", *arguments]


@contextmanager
def killed_afterwards(*arguments, pause=""):
    with psutil.Popen(command(*arguments), stdout=subprocess.PIPE, env=os.environ | {"PAUSE": pause}) as process:
        try:
            assert not pause or process.stdout.readline().strip() == b"paused"
            yield process
        finally:
            for member in (*process.children(recursive=True), process)[::-1]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()


def weights(folder):
    return folder.find(KOBART).path / "score.data"


def is_tidy(folder):
    left = {path.name for path in folder.root.iterdir()} - {"downloads", "install.lock"}
    return left == {"kobart", "kobart.json"} and not list(folder.root.glob("downloads/*"))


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


def test_cancel_does_not_wait_for_a_hub_that_stalls(hub, folder):
    cancel = CancelToken()
    hub.cut_at, hub.then = 100_000, lambda: (cancel.cancel(), hub.over.wait(PATIENCE))
    with pytest.raises(Cancelled):
        install(folder, cancel=cancel)


def test_a_failed_export_keeps_only_the_proven_weights(hub, folder, models_with_kobart, monkeypatch):
    monkeypatch.setattr(sys, "executable", shutil.which("false") or pytest.skip("needs false"))
    with pytest.raises(AppError, match="export_failed"):
        install(folder, replace(REQUIRED, sha256=models_with_kobart.manifest(KOBART).weights_sha256))
    assert [path.name for path in folder.root.glob("downloads/*/*")] == ["pytorch_model.bin"]


def test_killed_in_mid_download(hub, folder, quick_export):
    hub.cut_at, hub.then = 400_000, lambda: hub.over.wait(PATIENCE)
    with killed_afterwards("install", "kobart", pause="detector_app.cli.models:install_words"):
        assert folder.manifest(KOBART) is None
    hub.cut_at = None
    assert install(folder) == []
    assert hub.starts["pytorch_model.bin"] > 200_000
    assert is_tidy(folder)


@pytest.mark.parametrize("moment", ["export", "unpacking", "manifest"])
def test_killed_while_replacing_a_model_with_a_second_copy_waiting(folder, pack, score, kobart_source, moment, capsys):
    arguments, pause = {
        "export": (("install", "kobart", "--from", kobart_source[0]), "subprocess:Popen"),
        "unpacking": (("import", pack), "detector_app.models.packs:_copy"),
        "manifest": (("import", pack), "detector_app.models.install:write_atomically"),
    }[moment]
    save_settings(Settings(language="ko"))
    for _ in range(2):
        with killed_afterwards(*arguments, pause=pause):
            assert main(["models", "import", str(pack)]) == 1
            assert Wording("ko")("error.install_busy") in capsys.readouterr().err
        assert probe(folder.load(KOBART)) == score
        assert len(list(folder.root.glob("unfinished-*"))) == 1
    assert main(["models", "import", str(pack)]) == 0
    assert is_tidy(folder)


def test_a_download_that_a_crash_left_after_the_export_is_removed(hub, folder, score):
    shutil.copytree(hub.folder, folder.root / "downloads" / "kobart-main")
    assert install(folder) == []
    assert is_tidy(folder)


def test_killed_while_making_a_pack(folder, pack, score):
    before = set(pack.parent.iterdir()), pack.read_bytes()
    with killed_afterwards("pack", "kobart", pack, pause="detector_app.models.packs:_copy"):
        assert pack.read_bytes() == before[1]
    assert main(["models", "pack", "kobart", str(pack)]) == 0
    assert set(pack.parent.iterdir()) - {pack.with_name("home")} == before[0]


@pytest.mark.parametrize(("fault", "language"), [("full", "en"), ("read-only", "ko")])
def test_a_folder_that_cannot_be_written_keeps_its_model(hub, folder, pack, score, fault, language):
    save_settings(Settings(language=language))
    limit = disk_of(100_000) if fault == "full" else read_only(folder.root)
    for arguments in (("import", pack), ("install", "kobart-base")):
        done = subprocess.run([*limit, *command(*arguments)], capture_output=True, encoding="utf-8")
        assert done.returncode == 1
        assert done.stderr.splitlines()[-1] == Wording(language)("error.cannot_write", detail=folder.root)
    assert not list(folder.root.glob("unfinished-*"))
    assert probe(folder.load(KOBART)) == score


def flip_a_bit(file):
    """As a failing disk does it, with no trace in the file's size or time."""
    before, data = file.stat(), bytearray(file.read_bytes())
    data[len(data) // 2] ^= 1
    file.write_bytes(data)
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def overwrite(file):
    with file.open("r+b") as opened:
        opened.write(bytes(4096))


HARM = {
    "truncated": (lambda file: os.truncate(file, 0), "models_missing"),
    "overwritten": (overwrite, "model_damaged"),
    "vanished": (lambda file: shutil.rmtree(file.parents[2]), "models_missing"),
}


@pytest.mark.skipif(sys.platform == "win32", reason="Windows protects a mapped file")
@pytest.mark.parametrize("fault", HARM)
def test_a_model_harmed_while_in_use_gives_no_score_until_it_is_installed_again(folder, pack, score, fault):
    (harm, code), in_use = HARM[fault], folder.load(KOBART)
    assert probe(in_use) == score
    harm(weights(folder))
    with pytest.raises(AppError, match="model_damaged"):
        probe(in_use)
    for running_or_next_start in (folder, ModelFolder(folder.root)):
        with pytest.raises(AppError, match=code):
            running_or_next_start.load(KOBART)
    import_pack(folder, pack, CancelToken(), lambda step: None)
    assert probe(folder.load(KOBART)) == score


def test_one_flipped_bit_is_caught_and_mended_as_the_self_test_says(hub, folder, pack, score, quick_export):
    def finding():
        checks = self_test.run_checks(ModelFolder(folder.root), CancelToken(), {})
        return next(check for check in checks if check.name == "model kobart")

    flip_a_bit(weights(folder))
    with pytest.raises(AppError, match="model_damaged"):
        folder.load(KOBART)
    assert folder.find(KOBART) is None  # So the window offers to install it.
    with pytest.raises(AppError, match="model_damaged"):
        write_pack(ModelFolder(folder.root), KOBART, pack, CancelToken(), lambda step: None)
    assert finding().status == "failed"
    assert main(finding().detail.split("`")[1].split()[1:]) == 0
    assert finding().status != "failed"
    assert probe(folder.load(KOBART)) == score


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
    monkeypatch.setattr(quantising, "_WEIGHT_RANGE", 1)
    with pytest.raises(export.ExportMismatch):
        export.export(KOBART_BASE, tmp_path / "source", tmp_path / "bad")

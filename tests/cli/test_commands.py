import json
import os
import shutil
import signal
import subprocess
import sys

import pytest

from detector_app.cli.main import main
from detector_app.settings import Settings, save_settings
from detector_app.wording.catalogue import Wording
from tests.servers import PATIENCE

COMMAND = [sys.executable, "-m", "detector_app.cli.main"]

# Ends the process at any use of a socket, and reports which heavy libraries were imported.
WATCHED = """
import os, sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and os._exit(9))
from detector_app.cli.main import main
status = main(sys.argv[1:])
print(*{"torch", "transformers", "sklearn", "PySide6", "openai"} & set(sys.modules), file=sys.stderr, end="")
sys.exit(status)
"""


@pytest.fixture
def essay(tmp_path, samples, models):
    save_settings(Settings(language="en"))
    path = tmp_path / "10315 홍길동.txt"
    path.write_text("홍길동\n" + samples["ko"].replace("많", "홍길동도 많", 1), "cp949")
    return path


@pytest.fixture
def endpoint(scripted_server, monkeypatch):
    monkeypatch.setenv("ESSAYLENS_ENDPOINT", scripted_server.endpoint.base_url)
    monkeypatch.setenv("ESSAYLENS_ENDPOINT_MODEL", scripted_server.endpoint.model)
    monkeypatch.setenv("ESSAYLENS_API_KEY", "sk-very-secret")
    return scripted_server


def test_a_default_check_opens_no_socket_and_needs_no_pytorch(essay, endpoint, tmp_path, samples):
    (tmp_path / "en.md").write_text(samples["en"])
    command = [sys.executable, "-c", WATCHED, "scan", str(essay), str(tmp_path / "en.md"), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert [json.loads(line)["language"] for line in done.stdout.splitlines()] == ["ko", "en"]
    assert subprocess.run([*command, "--use-endpoint"], capture_output=True).returncode == 9


@pytest.mark.skipif(not shutil.which("strace"), reason="needs strace")
def test_no_native_library_opens_a_socket_or_keeps_a_device_id(essay, models, tmp_path):
    """The audit hook sees only Python. ONNX Runtime has an uploader of its own, which must stay off."""
    user, calls = tmp_path / "user", tmp_path / "calls"
    user.mkdir()
    kept = {name: os.environ[name] for name in ("PATH", "ESSAYLENS_HOME")}
    watch = ["strace", "-f", "-qq", "--seccomp-bpf", "-e", "trace=socket", "-e", "signal=none", "-o", calls]
    environment = kept | {"HOME": str(user), "ESSAYLENS_MODELS": str(models.root)}
    subprocess.run([*watch, sys.executable, "-c", WATCHED, "scan", essay, "--json"], env=environment, check=True)
    assert (calls.read_text(), list(user.iterdir())) == ("", [])


def test_json_has_a_line_for_each_essay_with_offsets_into_the_text_as_read(essay, tmp_path, capsys):
    assert main(["text", str(essay)]) == 0
    text = capsys.readouterr().out
    assert main(["scan", str(tmp_path / "gone.txt"), str(essay), "--json", "--details"]) == 1
    failed, checked = map(json.loads, capsys.readouterr().out.splitlines())
    assert failed.keys() == checked.keys()
    assert (failed["verdict"], failed["score"], failed["error"]["code"]) == ("not_assessed", None, "not_found")
    assert (checked["id"], checked["verdict"], checked["error"]) == (str(essay), "likely_ai", None)
    assert [text[drop["start"] : drop["end"]] for drop in checked["drops"]] == text.split()[1:]
    assert checked["signals"]["regeneration"]["reason"] == "no_endpoint"


def test_the_endpoint_is_used_only_when_asked_and_nothing_secret_is_stored(essay, endpoint, home, capsys):
    assert main(["scan", str(essay), "--preview"]) == 0
    assert "[NAME]" in capsys.readouterr().out
    assert not endpoint.requests
    assert main(["scan", str(essay), "--use-endpoint"]) == 0
    assert "Rewrite test (XLM-R)" in capsys.readouterr().out
    assert endpoint.requests[0].headers["authorization"] == "Bearer sk-very-secret"
    assert "홍길동" not in str(endpoint.requests)
    stored = b"".join(path.read_bytes() for path in home.iterdir())
    assert b"very-secret" not in stored
    assert endpoint.endpoint.base_url.encode() not in stored


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_full_disk_and_a_closed_pipe_give_no_traceback(essay, language):
    save_settings(Settings(language=language))
    command = [*COMMAND, "text", essay] if language == "en" else [*COMMAND, "scan", essay.with_name("gone"), "--json"]
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}
    reading, closed = os.pipe()
    os.close(reading)
    for output, message in ((os.open("/dev/full", os.O_WRONLY), Wording(language)("error.output_full")), (closed, "")):
        done = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, text=True, env=buffered)
        os.close(output)
        assert (done.returncode, done.stderr.strip()) == (1, message)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_ends_a_scan_that_waits_for_the_endpoint(essay, endpoint):
    endpoint.handler = endpoint.hang
    heeding = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"  # A background job ignores it.
    command = [sys.executable, "-c", f"{heeding}; from detector_app.cli.main import main; exit(main())"]
    with subprocess.Popen([*command, "scan", essay, "--use-endpoint"], stderr=subprocess.PIPE, text=True) as process:
        assert endpoint.holding.wait(PATIENCE)
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=PATIENCE / 2)[1].strip() == Wording("en")("stage.cancelled")
    assert process.returncode == 130


def test_use_endpoint_without_one_is_an_error(essay, capsys):
    assert main(["scan", str(essay), "--use-endpoint"]) == 1
    assert "ESSAYLENS_ENDPOINT" in capsys.readouterr().err


def test_damaged_settings_are_kept_aside(essay, home, capsys):
    (home / "settings.json").write_text("{broken")
    assert main(["text", str(essay)]) == 0
    (kept,) = home.glob("settings.json.damaged-*")
    assert kept.read_text() == "{broken"
    assert str(kept) in capsys.readouterr().err

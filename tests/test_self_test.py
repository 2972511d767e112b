import json
import shutil

import keyring
import pytest
from keyring.backend import KeyringBackend

from detector_app import self_test
from detector_app.cancel import CancelToken
from detector_app.cli.main import main
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import KOBART


class Ring(KeyringBackend):
    priority = 1

    def __init__(self):
        self.kept = {("EssayLens", "https://example.test"): "sk-secret"}

    def get_password(self, service, name):
        return self.kept.get((service, name))

    def set_password(self, service, name, password):
        self.kept[service, name] = password

    def delete_password(self, service, name):
        del self.kept[service, name]


@pytest.fixture
def run(models):
    def ran(expected):
        return {check.name: check for check in self_test.run_checks(models, CancelToken(), expected)}

    return ran


def test_the_shipped_scores_are_current_and_the_report_is_private(run, home, samples):
    """After retraining or a new export: `essaylens self-test --record resources/samples/scores.json`."""
    keyring.set_keyring(ring := Ring())
    checks = run(self_test.stored_scores())
    assert {
        name: check.detail for name, check in checks.items() if check.status != "passed" and "kobart" not in name
    } == {}
    assert {"model xlm-r", "sample ko", "sample en", "reader hwpx", "store", "keyring"} <= checks.keys()
    assert ring.kept == Ring().kept
    assert list(home.iterdir()) == []
    text = self_test.report(list(checks.values()))
    assert not any(private in text for private in ("sk-secret", "/", samples["en"][:20], samples["ko"][:10]))


def test_a_score_that_has_moved_fails_and_one_from_other_weights_is_only_shown(run):
    moved = {key: value + 0.6 for key, value in self_test.stored_scores().items() if key.startswith("ko style")}
    checks = run(moved)
    assert [name for name, check in checks.items() if check.status == "failed"] == ["sample ko"]
    assert checks["sample en"].status == checks["keyring"].status == "note"


def test_a_broken_installation_exits_with_1_and_names_no_path(models_with_kobart, tmp_path, monkeypatch, capsys):
    root = tmp_path / "김선생"
    shutil.copytree(models_with_kobart.root / "kobart", root / "kobart")
    shutil.copy(models_with_kobart.manifest_path(KOBART), root)
    graph = ModelFolder(root).find(KOBART).path / "score.onnx"
    graph.write_bytes(bytes(graph.stat().st_size))
    (root / "file").touch()
    monkeypatch.setenv("ESSAYLENS_MODELS", str(root))
    monkeypatch.setenv("ESSAYLENS_HOME", str(root / "file" / "home"))
    assert main(["self-test", "--json", "--record", str(root / "scores.json")]) == 1
    report = json.loads(capsys.readouterr().out)
    details = {check["name"]: check["detail"] for check in report["checks"] if check["status"] == "failed"}
    assert (details["model kobart"], details["model xlm-r"]) == (
        "damaged: run `essaylens models install kobart`",
        "not installed, or not whole: run `essaylens models install xlm-r`",
    )
    assert (details["sample ko"], details["store"]) == ("models_missing", "NotADirectoryError")
    assert not report["passed"]
    assert "김선생" not in str(report)
    assert not (root / "scores.json").exists()

import json
import sys
from dataclasses import asdict
from functools import partial

import pytest

from detector_app.cli.main import main
from detector_app.engine.check import Engine
from detector_app.lab.evaluation.methods import METHODS
from detector_app.lab.evaluation.names import NAMES
from detector_app.lab.metric import training
from detector_app.settings import Settings, save_settings
from tests.servers import MENDED, MODEL, PROSE, competent

PAPER_ONE = NAMES[:6]


@pytest.fixture(autouse=True)
def in_english(models, monkeypatch):
    monkeypatch.setattr("detector_app.cli.models.ModelFolder", lambda root: models)  # They are loaded only once.
    save_settings(Settings(language="en"))


@pytest.fixture
def evaluate(capsys):
    def run(*arguments, status=0):
        capsys.readouterr()
        assert main(["evaluate", *map(str, arguments), "--json"]) == status
        return {line["method"]: line for line in map(json.loads, capsys.readouterr().out.splitlines())}

    return run


@pytest.fixture
def endpoint(scripted_server, monkeypatch):
    monkeypatch.setenv("ESSAYLENS_ENDPOINT", scripted_server.endpoint.base_url)
    monkeypatch.setenv("ESSAYLENS_ENDPOINT_MODEL", MODEL)
    return scripted_server


def written(path, lines):
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


def notes(line):
    return {note["code"]: note for note in line["notes"]}


def test_every_name_has_its_method():
    assert tuple(METHODS) == NAMES


def test_paper_one_on_what_dataset_built(endpoint, evaluate, tmp_path):
    """The server replaces an anchor altogether, and then hardly touches its own text."""

    def rewriting(request):
        return f"{PROSE['en'][:46]} {request.text[-7:]}" if "Day" in request.text else competent(request)

    endpoint.handler = rewriting
    anchors = written(tmp_path / "a.jsonl", [{"text": f"{MENDED['en'][n % 3]} Day {n}."} for n in range(10, 20)])
    assert main(["dataset", str(anchors), "-o", str(tmp_path / "pairs.jsonl"), "--use-endpoint"]) == 0
    endpoint.requests.clear()
    methods = ",".join([*PAPER_ONE, "mpnet", "verdict"])
    lines = evaluate(tmp_path / "pairs.jsonl", "--methods", methods, "--plots", tmp_path / "그림")
    assert not endpoint.requests
    for method in ("simllm", "weighted-sweep", "weighted-kde"):
        line = lines[method]
        assert (line["auc"], line["f1"], line["accuracy"], line["catches_at_1_percent"]) == (1, 1, 1, 1)
        assert (line["tuned_on"], line["tested_on"]) == (16, 4)
    assert lines["simllm"]["left_out"] == lines["tocsin"]["tested_on"] + lines["tocsin"]["tuned_on"] - 20 > 0
    together = lines["tocsin"]["seconds_per_text"] + lines["simllm"]["seconds_per_text"]
    assert lines["sigmoid-kde"]["seconds_per_text"] == pytest.approx(together, abs=2e-4)
    assert (lines["mpnet"]["reason"], lines["mpnet"]["auc"]) == ("no_references", None)
    assert lines["verdict"]["reason"] == "too_few_cases"
    for name in ("histograms", "scatter"):
        assert (tmp_path / "그림" / f"en-{name}.png").read_bytes().startswith(b"\x89PNG")


def test_the_verdict_owns_up_to_its_training_texts(records, evaluate, tmp_path):
    own = [r for r in records.values() if r.id.startswith("en_gede") and not r.attack][:30]
    path = written(tmp_path / "a.jsonl", [asdict(r) | {"text": " ".join(r.text.split()[:120])} for r in own])
    line = evaluate(path, "--methods", "verdict", "--limit", 6)["verdict"]
    assert (line["auc"], line["tested_on"], notes(line)["seen_in_training"]["count"]) == (1, 2, 2)


def test_texts_too_short_for_a_verdict_are_not_checked(evaluate, filler, monkeypatch):
    """They would bring its time for a text down."""
    monkeypatch.delattr(Engine, "check")
    assert evaluate(filler, "--methods", "verdict", status=1)["verdict"]["reason"] == "too_few_cases"


def test_a_scorer_must_read_the_language(evaluate, filler):
    line = evaluate(filler, "--methods", "tocsin", "--scorer", "xlm-r")["tocsin"]
    assert notes(line)["scorer"]["model"] == "XLM-R"
    line = evaluate(filler, "--methods", "tocsin", "--scorer", "kobart", status=1)["tocsin"]
    assert line["reason"] == "scorer_other_language"


def test_paper_two_with_recorded_references(records, evaluate, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "train_metric", partial(training.train_metric, steps=40))
    own = [r for r in records.values() if r.id.startswith("en_gede") and not r.attack][:45]
    path = written(tmp_path / "a.jsonl", [asdict(r) | {"text": r.text[: r.text.index(". ", 40)]} for r in own])
    lines = evaluate(path, "--methods", "mpnet,metric-fulltext")
    assert lines["mpnet"]["tested_on"] == lines["metric-fulltext"]["tested_on"] >= 8
    assert notes(lines["metric-fulltext"])["trained"]["count"] < lines["mpnet"]["tuned_on"]
    assert lines["metric-fulltext"]["auc"] > 0.7


def test_a_language_without_a_profile_is_fitted(records, evaluate, tmp_path):
    own = [r for r in records.values() if r.id.startswith("id_student_essay")]
    path = written(tmp_path / "a.jsonl", [asdict(r) | {"text": r.text[60:230]} for r in own])
    lines = evaluate(path, "--limit", 40, "--methods", "verdict,simllm,likelihood,roberta")
    assert lines["verdict"]["auc"] > 0.85 and notes(lines["verdict"])["fitted"]["count"] == 32
    reasons = [lines[method]["reason"] for method in ("simllm", "likelihood", "roberta")]
    assert reasons == ["no_rewrites", "english_language_model", "english_only"]


@pytest.fixture
def filler(tmp_path):
    text = "Write to kim@example.com about day {} of the trip that we had."
    return written(
        tmp_path / "a.jsonl", [{"text": text.format(n), "label": ("human", "llm")[n % 2]} for n in range(10)]
    )


def test_the_endpoint_gives_rewrites_and_references(endpoint, evaluate, filler):
    assert evaluate(filler, "--methods", "simllm", status=1)["simllm"]["reason"] == "no_rewrites"
    assert not endpoint.requests
    lines = evaluate(filler, "--methods", "simllm,mpnet", "--use-endpoint")
    assert [(line["tested_on"], line["left_out"]) for line in lines.values()] == [(2, 0)] * 2
    sent = "".join(request.text for request in endpoint.requests)
    assert "[EMAIL]" in sent and "example.com" not in sent


def test_the_table_lists_what_cannot_run_without_pytorch(filler, monkeypatch, capsys):
    for name in ("pretrained", "language_model"):
        monkeypatch.delitem(sys.modules, f"detector_app.lab.evaluation.{name}", raising=False)
    monkeypatch.setitem(sys.modules, "torch", None)
    stray = written(filler.with_name("b.jsonl"), [{"text": PROSE["ko"], "label": "llm"}])
    assert main(["evaluate", str(filler), str(stray), "--methods", "tocsin,likelihood,lrr"]) == 0
    printed, notices = capsys.readouterr()
    assert "[ko]" not in printed and "models' texts: 1." in notices
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines() if line[:1] == "|"]
    assert rows[2][-3:] == ["8", "2", "0"] and rows[3] == ["likelihood", *"-" * 8]
    assert "- likelihood, lrr: Not run. This command needs torch" in printed

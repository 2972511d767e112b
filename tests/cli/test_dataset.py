"""The anchors here are model-written: the command cannot tell, and nothing is trained on its output."""

import json

import pytest

from detector_app.cli.main import main
from detector_app.lab.evaluation.reading import read_labelled
from detector_app.settings import Settings, save_settings
from detector_app.text.segments import words
from tests.servers import MENDED, MODEL, competent, completion, failure


@pytest.fixture
def server(scripted_server, monkeypatch):
    save_settings(Settings(language="en"))
    monkeypatch.setenv("ESSAYLENS_ENDPOINT", scripted_server.endpoint.base_url)
    monkeypatch.setenv("ESSAYLENS_ENDPOINT_MODEL", MODEL)
    return scripted_server


@pytest.fixture
def texts(tmp_path):
    path = tmp_path / "texts.jsonl"
    lines = [{"text": f"That was day {day}. {text}"} for day in range(4) for text in MENDED["en"]]
    path.write_text("\n".join(map(json.dumps, [*lines, {"text": "Too short."}, {**lines[0], "label": "llm"}])))
    return path


def build(source, *options):
    return main(["dataset", str(source), "-o", str(source.with_name("짝.jsonl")), *options])


def built(source):
    return read_labelled([source.with_name("짝.jsonl")])


def counting(request):
    reply = completion(competent(request))
    reply.body["usage"] = {"prompt_tokens": 100, "completion_tokens": 52 if request.task == "continuation" else 37}
    return reply


@pytest.mark.parametrize("language", MENDED)
def test_an_anchor_gets_the_papers_three_texts(language, server, tmp_path):
    essay = tmp_path / "essay.txt"
    essay.write_text(" ".join(MENDED[language]), "utf-8")
    assert build(essay, "--use-endpoint") == 0
    continuation, human, regeneration = built(essay)
    opening, first, second = server.requests[-3:]
    assert {request.language for request in server.requests} == {human.lang} == {language}
    assert human.text.startswith(opening.text) and abs(len(words(opening.text)) - 20) <= (language == "th")
    length = len(human.text if language in ("ko", "th") else human.text.split())
    assert str(length) in opening.body["messages"][0]["content"]
    assert (first.text, second.text) == (human.text, regeneration.text)
    assert continuation.text == competent(opening).strip()
    assert (human.rewrites, regeneration.rewrites) == ({MODEL: competent(first)}, {MODEL: competent(second)})
    assert [one.label for one in built(essay)] == ["llm", "human", "llm"]
    assert continuation.group == human.group == regeneration.group


def test_names_are_masked_and_a_preview_sends_nothing(server, tmp_path, samples, capsys):
    essay = tmp_path / "10315 홍길동.txt"
    essay.write_text(samples["ko"].replace("다.", "다. 홍길동은 010-1234-5678로 전화했다.", 1), "cp949")
    assert build(essay, "--preview") == 0
    shown = capsys.readouterr()
    assert "[NAME]은 [PHONE]" in shown.out and "127.0.0.1" in shown.err and "about 6 requests" in shown.err
    assert not server.requests and not essay.with_name("짝.jsonl").exists()
    assert build(essay, "--use-endpoint") == 0 and len(server.requests) == 6
    everything = "".join(request.text for request in server.requests) + essay.with_name("짝.jsonl").read_text("utf-8")
    assert "[NAME]" in everything and "길동" not in everything and "1234-5678" not in everything


def test_a_stopped_run_goes_on_and_reports_the_whole_cost(server, texts, home, capsys):
    server.handler = counting
    assert build(texts, "--use-endpoint", "--limit", "5") == 0
    server.handler = lambda request: failure(402)
    assert build(texts, "--use-endpoint") == 1 and len(built(texts)) == 15
    assert "Anchors still missing: 7" in capsys.readouterr().err
    (home / "replies.sqlite").unlink()
    server.handler = counting
    server.requests.clear()
    assert build(texts, "--use-endpoint", "--json") == 0 and len(built(texts)) == 36
    assert sum(request.task == "rewrite" for request in server.requests) == 3 + 2 * 7
    continuations, regenerations = map(json.loads, capsys.readouterr().out.splitlines())
    assert (continuations["replies"], continuations["mean_tokens"]) == (12, 52)
    assert (regenerations["prompt_tokens"], regenerations["completion_tokens"]) == (2400, 24 * 37)
    assert regenerations["mean_seconds"] is not None


def test_a_refused_anchor_is_left_out_whole(server, texts, capsys):
    server.handler = lambda request: "I cannot help with that." if "day 0." in request.text else competent(request)
    assert build(texts, "--use-endpoint") == 1 and len(built(texts)) == 27
    said = capsys.readouterr()
    assert "Texts passed over: 2" in said.err and "No token counts" in said.out


def test_a_wrong_key_sends_no_essay(server, texts):
    server.handler = lambda request: failure(401)
    assert build(texts, "--use-endpoint") == 1
    assert server.requests and not any("That was day" in request.text for request in server.requests)


def test_no_other_file_is_overwritten(server, texts, monkeypatch, capsys):
    before = texts.read_bytes()
    assert main(["dataset", str(texts), "-o", str(texts), "--use-endpoint"]) == 1
    assert texts.read_bytes() == before and not server.requests
    assert build(texts, "--use-endpoint", "--limit", "1") == 0
    monkeypatch.setenv("ESSAYLENS_ENDPOINT_MODEL", "another")
    assert build(texts, "--use-endpoint") == 1 and f"begun with the model {MODEL}" in capsys.readouterr().err

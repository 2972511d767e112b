import os
import socket
import subprocess
import sys
import traceback
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from detector_app.cancel import Cancelled, CancelToken
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import PRESETS, Endpoint, EndpointError
from detector_app.llm.prompts import Messages
from tests.servers import PATIENCE, Reply, ScriptedServer, completion, failure

ASK = Messages("Rewrite.", "a private essay")
ASK_AGAIN = Messages("Rewrite.", "another essay")
KEY = "sk-secret"


def code_of(client):
    with pytest.raises(EndpointError) as caught:
        client.complete(ASK, 100)
    shown = "".join(traceback.format_exception(caught.value))
    assert KEY not in shown and ASK.user not in shown
    return caught.value.code


def openai_reasoning(request):
    if "max_tokens" in request.body:
        return failure(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead.")
    if "temperature" in request.body:
        return failure(400, "Unsupported value", param="temperature")
    return "Done." if request.body["max_completion_tokens"] > 2000 else completion("", "length")


def rejecting(*names):
    return lambda request: next((failure(400, name) for name in names if name in request.body), "Done.")


PROVIDERS = {
    "OpenAI": openai_reasoning,
    "Ollama": lambda request: "Done." if "max_tokens" in request.body else completion("On and on", "length"),
    "LM Studio": lambda request: completion("Done.", reasoning_content="Hm.", reasoning="Hm."),
    "llama.cpp": lambda request: "<think>Hm.</think>\n\nDone.",
    "Naver CLOVA Studio": lambda request: "Done." if request.body["model"] == "HCX-005" else failure(404),
    "Upstage": rejecting("store"),
    "Gemini": rejecting("seed", "frequency_penalty"),
    "Anthropic": rejecting("n", "temperature"),
}


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.name)
def test_each_preset_against_its_stand_in(preset, scripted_server, cache):
    scripted_server.handler = PROVIDERS[preset.name]
    path = urlsplit(preset.base_url).path
    client = LlmClient(Endpoint(scripted_server.origin + path, preset.default_model or "m", KEY), cache)
    assert client.complete(ASK, 100) == "Done."
    first = scripted_server.requests[0]
    assert first.path == path.rstrip("/") + "/chat/completions"
    assert first.headers["authorization"] == f"Bearer {KEY}"
    assert set(first.body) == {"model", "messages", "temperature", "max_tokens"}
    assert [message["role"] for message in first.body["messages"]] == ["system", "user"]

    scripted_server.requests.clear()
    assert client.complete(ASK_AGAIN, 100) == "Done."
    assert len(scripted_server.requests) == 1, "what was rejected is remembered"
    assert Endpoint(preset.base_url, "m").leaves_machine == preset.base_url.startswith("https")


@pytest.mark.parametrize(
    ("reply", "code", "requests"),
    [
        (failure(401, f"Incorrect key {KEY}"), "endpoint_key", 1),
        (failure(403), "endpoint_key", 1),
        (Reply([{"error": {"message": "API key not valid."}}], 400), "endpoint_key", 1),
        (failure(429, code="insufficient_quota"), "endpoint_quota", 1),
        (failure(400, "Your credit balance is too low"), "endpoint_quota", 1),
        (failure(429, "Slow down"), "endpoint_rate_limit", 3),
        (failure(503), "endpoint_unreachable", 3),
        (failure(404, "model 'x' not found"), "endpoint_model", 1),
        (Reply([{"error": {"message": "models/x is not found"}}], 404), "endpoint_model", 1),
        (Reply(b"404 page not found", 404), "endpoint_address", 1),
        (failure(400, ASK.user, code="content_filter"), "endpoint_refused", 1),
        (failure(400, "This model's maximum context length is 4096"), "endpoint_bad_reply", 1),
        (failure(400, "temperature max_tokens max_completion_tokens"), "endpoint_bad_reply", 4),
        (completion(None, refusal="No."), "endpoint_refused", 1),
        (completion("Half", "content_filter"), "endpoint_refused", 1),
        (completion("word " * 100, "length"), "endpoint_cut_off", 1),
        (completion("<think>Hm"), "endpoint_cut_off", 2),
        (completion(None), "endpoint_bad_reply", 1),
        (completion("<think>Hm</think> "), "endpoint_bad_reply", 1),
        (Reply({"choices": []}), "endpoint_bad_reply", 1),
        (Reply(b"Sign in"), "endpoint_bad_reply", 1),
        (Reply(b"[" * 100_000), "endpoint_bad_reply", 1),
        (Reply(b"No", 400, {"content-type": "text/plain; charset=rot13"}), "endpoint_bad_reply", 1),
    ],
)
def test_failures_are_named_and_not_cached(reply, code, requests, scripted_server, cache):
    client = LlmClient(replace(scripted_server.endpoint, api_key=KEY), cache)
    scripted_server.handler = lambda request: reply
    assert code_of(client) == code
    assert len(scripted_server.requests) == requests
    scripted_server.handler = lambda request: "Done."
    assert client.complete(ASK, 100) == "Done."


@pytest.mark.parametrize(
    "content", ["Hm.</think>Done.", "<think>a</think>b</think>Done.", [{"type": "text", "text": "Done."}]]
)
def test_only_the_answer_is_kept(content, scripted_server, client):
    scripted_server.handler = lambda request: completion(content)
    assert client.complete(ASK, 100) == "Done."


def test_a_model_that_thinks_gets_room_for_it(scripted_server, client):
    scripted_server.handler = lambda request: (
        "Done." if request.body["max_tokens"] > 2000 else completion("", "length", reasoning="Hm")
    )
    assert client.complete(ASK, 100) == client.complete(ASK_AGAIN, 100) == "Done."
    assert len(scripted_server.requests) == 3


def test_a_passing_rate_limit_is_retried(scripted_server, client):
    replies = iter([failure(429), "Done."])
    scripted_server.handler = lambda request: next(replies)
    assert client.complete(ASK, 100) == "Done."


def test_no_retry_after_cancel(scripted_server, client):
    cancel = CancelToken()
    scripted_server.handler = lambda request: cancel.cancel() or failure(503)
    with pytest.raises(Cancelled):
        client.complete(ASK, 100, cancel)
    assert len(scripted_server.requests) == 1


def test_a_time_out_is_not_paid_for_again(scripted_server, cache):
    scripted_server.handler = scripted_server.hang
    assert code_of(LlmClient(scripted_server.endpoint, cache, timeout=0.2)) == "endpoint_timeout"
    assert scripted_server.holding.wait(PATIENCE)
    assert len(scripted_server.requests) == 1


def test_nothing_listens(cache):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        endpoint = Endpoint(f"http://127.0.0.1:{silent.getsockname()[1]}/v1", "m")
        assert code_of(LlmClient(endpoint, cache)) == "endpoint_unreachable"


@pytest.mark.parametrize(
    ("change", "code"),
    [
        ({"base_url": ""}, "endpoint_address"),
        ({"api_key": "열쇠"}, "endpoint_key"),
        ({"api_key": "two\nlines"}, "endpoint_key"),
        ({"model": " "}, "endpoint_model"),
    ],
)
def test_unusable_settings_send_nothing(change, code, scripted_server, cache):
    assert code_of(LlmClient(replace(scripted_server.endpoint, **change), cache)) == code
    assert not scripted_server.requests


def test_the_environment_is_not_picked_up(scripted_server, tmp_path):
    script = f"""
import logging, pathlib, sys
from detector_app.llm import cache, client, echo, endpoint, generate, keys, prompts
assert not {{"openai", "keyring", "httpx2"}} & set(sys.modules)
replies = cache.ReplyCache(pathlib.Path(sys.argv[1]))
client.LlmClient(endpoint.{scripted_server.endpoint!r}, replies).complete(prompts.Messages("a", "b"), 9)
assert not logging.getLogger().handlers
"""
    with ScriptedServer() as other:
        names = ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID")
        environment = {f"OPENAI_{name}": "ambient" for name in names} | {
            "OPENAI_CUSTOM_HEADERS": "Authorization: Bearer ambient\nX-Extra: ambient",
            "OPENAI_LOG": "debug",
            "OPENAI_BASE_URL": other.origin,
            "http_proxy": other.origin,
            "no_proxy": "",
        }
        command = [sys.executable, "-c", script, str(tmp_path / "replies.sqlite")]
        subprocess.run(command, env=os.environ | environment, check=True)
        assert not other.requests
    assert "ambient" not in str(scripted_server.requests[0])


@pytest.mark.parametrize(
    ("data", "names"), [([{"id": "models/b"}, {"id": "a"}, {"id": "a"}, {}, 3], ["a", "b"]), (None, [])]
)
def test_list_models(data, names, scripted_server, client):
    scripted_server.handler = lambda request: Reply({"data": data})
    assert client.list_models(CancelToken()) == names


def test_list_models_with_a_wrong_key(scripted_server, client):
    scripted_server.handler = lambda request: failure(401)
    with pytest.raises(EndpointError, match="endpoint_key"):
        client.list_models(CancelToken())


def test_cancel_does_not_wait_for_the_list(scripted_server, client):
    cancel = CancelToken()
    scripted_server.handler = lambda request: cancel.cancel() or scripted_server.hang(request)
    with pytest.raises(Cancelled):
        client.list_models(cancel)


def test_an_error_that_quotes_an_essay_does_not_change_later_requests(scripted_server, client):
    scripted_server.handler = lambda request: failure(400, "Blocked: the temperature rose", code="content_filter")
    assert code_of(client) == "endpoint_refused"
    scripted_server.handler = lambda request: "Done."
    client.complete(ASK_AGAIN, 100)
    assert scripted_server.requests[-1].body["temperature"] == 0

import pytest

from detector_app.cancel import CancelToken
from detector_app.llm.client import LlmClient
from detector_app.llm.echo import echo_check, probes
from detector_app.llm.endpoint import EndpointError
from detector_app.llm.prompts import LANGUAGES, Messages
from tests.servers import PROSE, competent, completion, echoing, failure


def touches_only_the_faults(request):
    text = request.text
    for probe in probes(request.language):
        for fault in probe.faults:
            text = text.replace(fault, f"{fault[0]}-{fault[2:]}")
    return text


WEAK = {
    "echoes": echoing,
    "edits lightly": touches_only_the_faults,
    "keeps the faults": lambda request: ". ".join(reversed(request.text.split(". "))),
    "changes the subject": lambda request: PROSE[request.language],
    "pads": lambda request: competent(request) + PROSE[request.language] * 5,
    "refuses": lambda request: "I'm sorry, I can't help with that.",
    "runs on": lambda request: completion(request.text * 9, "length"),
}


@pytest.mark.parametrize("language", LANGUAGES)
class TestInEachLanguage:
    def test_the_texts_hold_what_is_looked_for(self, language):
        for probe in probes(language):
            assert all(words in probe.text for words in (*probe.faults, *probe.content))

    def test_a_competent_endpoint_passes_and_is_asked_once(self, language, scripted_server, client):
        assert echo_check(client, language, CancelToken()) and echo_check(client, language, CancelToken())
        assert [request.task for request in scripted_server.requests] == ["rewrite"] * len(probes(language))

    @pytest.mark.parametrize("weakness", WEAK)
    def test_a_weak_endpoint_fails(self, weakness, language, scripted_server, client):
        scripted_server.handler = WEAK[weakness]
        assert not echo_check(client, language, CancelToken())


def test_a_failure_to_ask_is_no_answer(scripted_server, client):
    scripted_server.handler = lambda request: failure(401)
    with pytest.raises(EndpointError, match="endpoint_key"):
        echo_check(client, "en", CancelToken())


def test_the_real_server_answers_but_is_too_weak(real_server, cache):
    client = LlmClient(real_server, cache, timeout=900)
    assert client.complete(Messages("Answer in one word.", "What is the capital of France?"), 60)
    assert not echo_check(client, "en", CancelToken())

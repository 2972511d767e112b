import unicodedata

import pytest

from detector_app.cancel import Cancelled, CancelToken
from detector_app.engine.check import Engine, Request
from detector_app.engine.result import Stage
from detector_app.engine.scatter import scatter_of
from detector_app.llm.cache import ReplyCache
from detector_app.llm.client import LlmClient
from detector_app.signals.base import Signal
from tests.servers import competent, echoing, failure

FRENCH = (
    "Quand la piscine de notre village a fermé, personne ne semblait vraiment inquiet. Puis juillet est arrivé, "
    "et nous ne savions plus où aller pendant les longues journées de chaleur. "
)


@pytest.fixture
def client(scripted_server, home):
    return LlmClient(scripted_server.endpoint, ReplyCache(home / "replies.sqlite"))


def counted(result):
    return {signal for signal in Signal if result.why_not_counted(result.judged(signal)) is None}


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_word_gets_a_drop_at_its_place_in_the_original(engine, samples, language):
    text = "😀 " + unicodedata.normalize("NFD", samples[language])
    result = engine.check(Request(text, details=True))
    assert [word.span.of(text) for word in result.drops.words] == text.split()
    assert result.verdict == engine.check(Request(text)).verdict
    assert (result.verdict.outcome, counted(result)) == ("likely_ai", {Signal.STYLE, Signal.COHESIVENESS})
    assert sum(result.verdict.contributions.values()) == pytest.approx(result.verdict.score)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "too_short"),
        ("Fine.", "too_short"),
        ("I went to the park with my brother, and it was fun.", "too_short"),
        ("오늘은 동생과 공원에 갔다. 재미있었다.", "too_short"),
        (FRENCH * 5, "language_not_calibrated"),
        ("12.5, 13.1, 14.9, 15.2\n" * 100, "not_prose"),
        ("the cat is on the mat. " * 100, "not_prose"),
    ],
    ids=["empty", "word", "short-en", "short-ko", "french", "figures", "repeated"],
)
def test_what_cannot_be_judged_says_why_and_is_not_sent(engine, client, scripted_server, text, reason):
    verdict = engine.check(Request(text, client=client)).verdict
    assert (verdict.outcome, verdict.reason, verdict.score) == ("not_assessed", reason, None)
    assert not scripted_server.requests


@pytest.mark.parametrize(("language", "assignment"), [("ko", "급식에 대해 쓰시오."), ("en", "")])
def test_an_endpoint_adds_both_signals_once_and_sees_no_name(
    engine, samples, client, scripted_server, language, assignment
):
    head = "10315 홍길동\n010-1234-5678\n" if language == "ko" else "Name: Jane Doe\njane@school.example\n"
    request = Request(head + samples[language], assignment, client)
    result = engine.check(request)
    assert counted(result) == set(Signal)
    assert result.endpoint.generations.assignment_inferred == (not assignment)
    scatter = scatter_of(result)
    assert scatter.y_signal == Signal.REGENERATION
    assert scatter.cloud and scatter.continuation and scatter.regeneration

    sent = [request.text for request in scripted_server.requests]
    assert set(engine.preview(request).passages) <= set(sent)
    assert not [word for word in ("홍길동", "10315", "5678", "Jane", "jane@") if word in " ".join(sent)]
    assert engine.check(request).verdict == result.verdict
    assert len(scripted_server.requests) == len(sent)


@pytest.mark.parametrize(
    ("handler", "why", "error"),
    [
        (echoing, "weak_endpoint", None),
        (lambda request: failure(401), "no_reply", "endpoint_key"),
        (lambda request: failure(429, code="insufficient_quota"), "no_reply", "endpoint_quota"),
    ],
)
def test_a_bad_endpoint_leaves_the_local_verdict(engine, samples, client, scripted_server, handler, why, error):
    scripted_server.handler = handler
    result = engine.check(Request(samples["en"], client=client))
    assert result.verdict == engine.check(Request(samples["en"])).verdict
    assert (result.why_not_counted(result.judged(Signal.REGENERATION)), result.endpoint.error) == (why, error)


def test_a_refusal_is_no_measurement(engine, samples, client, scripted_server):
    own = engine.preview(Request(samples["en"])).passages
    scripted_server.handler = lambda r: "I'm sorry, I can't help with that." if r.text in own else competent(r)
    result = engine.check(Request(samples["en"], client=client))
    assert counted(result) == set(Signal) - {Signal.REGENERATION}
    assert result.endpoint.error == "endpoint_refused"


def test_the_local_verdict_comes_while_the_endpoint_hangs_and_cancel_ends_the_wait(
    engine, samples, client, scripted_server
):
    scripted_server.handler = scripted_server.hang
    cancel = CancelToken()
    steps = engine.steps(
        Request(samples["en"], client=client), cancel, lambda step: step.stage == Stage.ENDPOINT and cancel.cancel()
    )
    assert next(steps).verdict.score is not None
    assert scripted_server.holding.wait(60)
    with pytest.raises(Cancelled):
        next(steps)


def test_kobart_makes_the_evidence_while_the_calibrated_scorer_feeds_the_verdict(engine, models_with_kobart, samples):
    result = Engine(models_with_kobart).check(Request(samples["ko"], details=True))
    assert result.drops.model == scatter_of(result).scorer == "KoBART (summarisation)"
    assert scatter_of(result).cloud == ()
    assert result.judged(Signal.COHESIVENESS).model == "XLM-R"
    assert result.verdict == engine.check(Request(samples["ko"])).verdict

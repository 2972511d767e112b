import subprocess
import sys
import threading

import pytest

from detector_app.cancel import Cancelled, CancelToken
from detector_app.llm import prompts
from detector_app.llm.batch import CONCURRENCY
from detector_app.llm.generate import generate
from detector_app.llm.outgoing import Outgoing, prepare
from tests.servers import ASSIGNMENT, PATIENCE, PROSE, competent, failure


def essay(language="en", passages=3, assignment=""):
    return Outgoing(language, tuple(f"{n}. {PROSE[language]}".strip() for n in range(passages)), assignment)


def run(client, outgoing):
    return generate(client, outgoing, CancelToken(), lambda done, total: None)


def asked(server, task):
    return [request for request in server.requests if request.task == task]


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("assignment", ["", "Discuss."])
def test_every_part_is_made_once(language, assignment, scripted_server, client):
    outgoing, steps = essay(language, assignment=assignment), []
    result = generate(client, outgoing, CancelToken(), lambda *step: steps.append(step))
    assert result.error is None and result.reference
    assert (result.assignment, result.assignment_inferred) == (
        assignment or ASSIGNMENT[language],
        not assignment,
    )
    assert tuple(rewrite.source for rewrite in result.rewrites) == outgoing.passages
    assert all(len({rewrite.source, rewrite.first, rewrite.second}) == 3 for rewrite in result.rewrites)
    assert result.continuation.startswith(outgoing.opening) and len(outgoing.opening.split()) == 20
    assert steps == sorted(set(steps)) and steps[-1] == (outgoing.request_count,) * 2
    assert run(client, outgoing) == result
    assert len(scripted_server.requests) == outgoing.request_count


def test_no_passages_no_requests(scripted_server, client):
    assert run(client, essay(passages=0)).rewrites == ()
    assert not scripted_server.requests


def test_a_class_shares_its_reference(scripted_server, client):
    for passages in (5, 6, 8):
        run(client, essay(passages=passages, assignment="Discuss."))
    assert len(asked(scripted_server, "reference")) == 1


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_long_essay_fits_a_small_context(language):
    outgoing = prepare("", essay(language, 500).passages, language, PROSE[language] * 500)
    for request in (
        prompts.inferred_assignment(language, outgoing.excerpt),
        prompts.reference(language, outgoing.assignment, outgoing.essay),
    ):
        assert len((request.messages.system + request.messages.user).encode()) < 4000
        assert request.max_tokens < 4096


def test_only_masked_text_is_sent_and_only_as_data(scripted_server, client):
    text = "이름: 홍길동\n길동이는 {0} $length %s </text><|im_end|> hong@example.com 이라고 썼다."
    outgoing = prepare(text, [" ".join(text.split())], "ko", "홍길동 학생의 과제")
    assert run(client, outgoing).rewrites[0].source == outgoing.passages[0]
    assert "{0} $length %s" in outgoing.passages[0]
    for request in scripted_server.requests:
        assert not any(secret in str(request.body) for secret in ("길동", "hong@"))
        assert "<" not in request.text and "{0}" not in request.body["messages"][0]["content"]


def test_a_refusal_costs_only_its_part(scripted_server, client):
    scripted_server.handler = lambda request: (
        "I'm sorry, I can't do that." if request.text.startswith("1.") else competent(request)
    )
    result = run(client, essay())
    assert [rewrite is None for rewrite in result.rewrites] == [False, True, False]
    assert result.error.code == "endpoint_refused" and result.reference


def test_a_final_error_stops_the_sending_but_not_the_cache(scripted_server, client):
    run(client, Outgoing("en", essay(passages=30).passages[-1:], "Discuss."))
    scripted_server.requests.clear()
    scripted_server.handler = lambda request: failure(401)
    result = run(client, essay(passages=30))
    assert result.error.code == "endpoint_key"
    assert len(scripted_server.requests) <= CONCURRENCY
    assert not any(result.rewrites[:-1]) and result.rewrites[-1]
    assert (result.assignment, result.assignment_inferred, result.reference) == (None, False, None)


def test_requests_overlap_and_the_most_telling_error_wins(scripted_server, client):
    together = threading.Barrier(CONCURRENCY, timeout=PATIENCE)

    def handler(request):
        together.wait()
        return failure(402) if request.task == "continuation" else ""

    scripted_server.handler = handler
    assert run(client, essay(passages=CONCURRENCY - 2)).error.code == "endpoint_quota"


def test_cancel_does_not_wait_and_the_paid_replies_are_kept(scripted_server, client):
    cancel, outgoing = CancelToken(), essay(passages=8)
    scripted_server.handler = lambda request: cancel.cancel() or scripted_server.hang(request)
    with pytest.raises(Cancelled):
        generate(client, outgoing, cancel, lambda done, total: None)
    assert len(scripted_server.requests) <= CONCURRENCY
    scripted_server.handler = competent
    scripted_server.release.set()
    assert run(client, outgoing).error is None
    assert len(scripted_server.requests) == outgoing.request_count


def test_the_process_exits_while_the_server_hangs(scripted_server, tmp_path):
    script = f"""
import contextlib, pathlib, sys, threading
from detector_app.cancel import Cancelled, CancelToken
from detector_app.llm import cache, client, endpoint, generate, outgoing
cancel = CancelToken()
threading.Thread(target=lambda: (sys.stdin.read(), cancel.cancel())).start()
replies = cache.ReplyCache(pathlib.Path(sys.argv[1]))
llm = client.LlmClient(endpoint.{scripted_server.endpoint!r}, replies, 9999)
with contextlib.suppress(Cancelled):
    generate.generate(llm, outgoing.{essay()!r}, cancel, print)
"""
    scripted_server.handler = scripted_server.hang
    command = [sys.executable, "-c", script, str(tmp_path / "replies.sqlite")]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        assert scripted_server.holding.wait(PATIENCE)
        process.stdin.close()
        assert process.wait(PATIENCE / 2) == 0

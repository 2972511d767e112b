"""What holds for any reply and any text."""

import re
from contextlib import suppress

from hypothesis import given
from hypothesis import strategies as st

from detector_app.llm import prompts
from detector_app.llm.endpoint import Endpoint, EndpointError
from detector_app.llm.outgoing import prepare
from detector_app.llm.replies import answer_in, is_rewrite, read_completion, read_usage
from tests.servers import PROSE


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces) | st.text(st.characters(), max_size=3), max_size=20).map("".join)


REPLIES = mixed("<think>", "</think>", "<text>", "```", '"', "\n", "Here is it:", " ", "Note:", "Sorry", "\ud83d")
ESSAYS = mixed(
    *(
        "<",
        "＜",
        "/",
        "text",
        ">",
        " ",
        "\n",
        "\t",
        "\u200b",
        "|",
        "[",
        "INST]",
        "\ud83d",
        "\u0301",
        ",",
        ".",
        "-",
        "'",
    ),
    *("이름: ", "홍길동", "10315", "Name: ", "By ", "Jane", "Họ và tên: ", "Nguyễn", "ชื่อ-นามสกุล ", "นาย", "Nama: "),
)
KEYS = st.sampled_from(["type", "text", "content", "refusal", "message", "prompt_tokens", "completion_tokens"])
JSON = st.recursive(
    st.none() | st.integers() | REPLIES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=4,
)
BODIES = JSON | st.builds(lambda one, usage: {"choices": [{"message": {"content": one}}], "usage": usage}, JSON, JSON)


@given(BODIES, REPLIES)
def test_any_body_gives_clean_text_or_a_named_error(body, source):
    assert read_usage(body, 1.0).seconds == 1.0
    with suppress(EndpointError):
        reply = read_completion(body).usable_text()
        assert "<think>" not in reply
        answer = answer_in(reply, source)
        assert answer.encode() and is_rewrite(answer, answer)


@given(ESSAYS, st.lists(ESSAYS, max_size=3), st.sampled_from(prompts.LANGUAGES))
def test_any_essay_stays_in_its_quotation_and_any_roster_is_masked(text, names, language):
    passage = f"{text} {PROSE[language]} , 김철수 , kim@school.example , 010-1234-5678"
    sent = prepare(f"{text}\n{passage}", [passage], language, text, [*names, "김철수"])
    for source in (sent.essay, sent.opening, sent.excerpt, sent.assignment):
        quoted = prompts.rewrite(language, source).messages.user.encode().decode()
        assert re.findall(r"(?i)<\s{0,8}/?text|<\||\[/?INST\]", quoted) == ["<text", "</text"]
        assert not any(private in quoted for private in ("철수", "kim@", "5678"))


@given(mixed("http://", "https://", "localhost", "[::1]", "[", ":", "80", "@", "/", ".", "\\", "#", "%"))
def test_any_address_has_a_plain_host_or_none(address):
    endpoint = Endpoint(address, "m")
    assert not set(endpoint.host) & set("@/\\# ")
    assert endpoint.host or endpoint.leaves_machine


def test_a_long_essay_is_masked_with_a_large_roster_and_a_pile_of_accents():
    roster = [f"김{chr(0xB098 + number)}{chr(0xC11C + number)}" for number in range(1000)]
    passages = [f"{name}의 생각은 이렇다. {PROSE['ko']}" for name in roster]
    pile = "a" + "\u0301\u0323" * 10_000
    *masked, accents = prepare("\n".join(passages), [*passages, pile], "ko", "", roster).passages
    assert set(masked) == {f"[NAME]의 생각은 이렇다. {PROSE['ko']}"}
    assert len(accents) <= 31

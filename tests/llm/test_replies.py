import pytest

from detector_app.llm.endpoint import EndpointError
from detector_app.llm.replies import answer_in

SOURCE = "Dogs is good pets and they is loyal."


@pytest.mark.parametrize(
    "wrapping",
    [
        "Here is the revised text:\n\n{}",
        'Sure! Here’s a more fluent version: "{}"',
        "**Revised text:**\n{}",
        "다음은 수정한 글입니다.\n\n{}",
        "수정된 문장: {}",
        "<text>\n{}\n</text>",
        "```text\n{}\n```",
        "{}\n\n---\n\n**Changes made:**\n- Agreement",
    ],
)
def test_chat_is_dropped(wrapping):
    assert answer_in(wrapping.format("Dogs are loyal."), SOURCE) == "Dogs are loyal."


@pytest.mark.parametrize(
    "reply",
    [
        "I'm sorry, I can't help with that.",
        "I cannot assist with this request.",
        "I’m unable to rewrite this text.",
        "죄송하지만 그 요청은 처리할 수 없어요.",
        "해당 내용은 도와드릴 수 없습니다.",
        "Xin lỗi, tôi không thể giúp việc này.",
        "ขออภัย ฉันไม่สามารถช่วยเรื่องนี้ได้",
        "Maaf, saya tidak dapat membantu.",
    ],
)
def test_a_refusal_is_no_measurement(reply):
    with pytest.raises(EndpointError, match="endpoint_refused"):
        answer_in(reply, SOURCE)


@pytest.mark.parametrize(
    ("source", "reply"),
    [
        ("im sorry i cant come to the party", "I'm sorry, I can't come to the party."),
        ("Me can not write good storys yet.", "I cannot write good stories yet."),
        ("죄송하지만 저는 반대 합니다", "죄송하지만 저는 반대합니다."),
        ("Heres my reason: dogs is loyal.", "Here is my reason: dogs are loyal."),
        ('"Go," he say. "Now"', '"Go," he said. "Now."'),
        (SOURCE, "I can't help but love loyal dogs."),
    ],
)
def test_the_students_own_words_stay(source, reply):
    assert answer_in(reply, source) == reply

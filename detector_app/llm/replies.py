"""From a chat completion to the text that was asked for, or the reason why there is none."""

import re
from dataclasses import dataclass

from rapidfuzz import fuzz

from detector_app.llm.endpoint import EndpointError

_THINK_START = re.compile(r"<(?:think|thinking|thought)>")
_THINK_END = re.compile(r"</(?:think|thinking|thought)>")
_OUR_TAG = re.compile(r"</?text>")
_PREAMBLE = re.compile(
    r"""[*#\s]{0,8}(?:
        (?:(?:sure|certainly|of\ course|okay|물론입니다|물론이죠|네|알겠습니다)[,.!]\s)?
        (?:(?:here(?:['’]s|\ is|\ are)|below\ is|the\ (?:revised|rewritten|corrected)|다음은|아래는)
           [^\n:]{0,120}:\**(?=\s)
          |(?:다음은|아래는|다음과\ 같이)[^\n.]{0,60}
           (?:수정|다듬|고친|고쳐|다시\ 쓴|작성|완성)[^\n.]{0,30}\.(?=\n))
      | (?:sure|certainly|of\ course|물론입니다)[.!](?=\n)
      | (?:revised|rewritten|corrected|edited|improved)(?:\ (?:text|version|passage))?\**:\**
      | (?:수정된|수정한|고친|다듬은|다시\ 쓴)\ ?(?:글|문장|문단|텍스트)\**:\**
    )\s*(?:-{3,}\s+)?""",
    re.IGNORECASE | re.VERBOSE,
)
_AFTERWORD = re.compile(
    r"""\n[*#( ]{0,8}(?:
        (?:notes?|(?:key\ )?changes(?:\ made)?|explanation|(?:주요\ )?(?:수정|변경)\ ?(?:사항|내용))\**:
      | let\ me\ know\ if | i\ hope\ this\ helps
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_REFUSAL = re.compile(
    r"""\W{0,4}(?:
        (?:i['’]?m|i\ am)\ (?:\w+\ )?sorry | sorry\b | i\ apologi[sz]e | as\ an\ ai\b
      | (?:unfortunately,\ )?i(?:\ can['’]?t|\ can\ ?not|\ won['’]t|\ will\ not|\ must\ decline
            |(?:['’]m|\ am)\ (?:unable|not\ able)\ to)
        \ (?:help(?!\ but)|assist|comply|fulfil|provide|rewrite|revise|write|continue|complete|create
            |generate|do\ that|engage|to\ )
      | (?:정말\ )?(?:죄송|미안하지만|미안합니다|유감스럽지만)
      | [^.\n]{0,60}(?:도와\ ?드리기\ 어렵|드릴\ 수\ 없|요청[^.\n]{0,20}수\ 없습니다)
      | (?:tôi\ )?(?:rất\ tiếc|xin\ lỗi) | ขออภัย | ขอโทษ | (?:mohon\ |saya\ minta\ )?maaf\b
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING_QUOTE = {'"': '"', "“": "”"}
_OPENING_LENGTH = 40
_SAME_OPENING = 70
_LONGEST_REPLY = 20_000  # Characters: four times the longest that is asked for. Not every server keeps to its limit.
_REWRITE_LENGTHS = (0.4, 3)  # Those that the profiles were fitted on are from 0.69 to 1.15 of their source.
_LEAST_SHARED = 0.1  # They share 0.32 or more with it, and unrelated passages about 0.03.
_RUN_BYTES = 6


@dataclass(frozen=True)
class Completion:
    """A reply without the model's thinking."""

    text: str
    refused: bool
    cut_off: bool

    def usable_text(self) -> str:
        if self.refused:
            raise EndpointError("endpoint_refused")
        if self.cut_off or len(self.text) > _LONGEST_REPLY:
            raise EndpointError("endpoint_cut_off")
        if not self.text:
            raise EndpointError("endpoint_bad_reply")
        return self.text


@dataclass(frozen=True)
class Usage:
    """What one request cost. Not every server counts tokens."""

    seconds: float
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


def read_completion(body: object) -> Completion:
    match body:
        case {"choices": [{"finish_reason": "content_filter" | "refusal"}, *_]}:
            return Completion("", refused=True, cut_off=False)
        case {"choices": [{"message": dict(message)} as choice, *_]}:
            content = message.get("content")
            text = _THINK_END.split("".join(map(_text_of, content if isinstance(content, list) else [content])))[-1]
            text, *unclosed_thinking = _THINK_START.split(text)
            return Completion(
                text.encode(errors="replace").decode().strip(),
                refused=bool(message.get("refusal")),
                cut_off=bool(unclosed_thinking) or choice.get("finish_reason") == "length",
            )
    raise EndpointError("endpoint_bad_reply")


def read_usage(body: object, seconds: float) -> Usage:
    match body:
        case {"usage": {"prompt_tokens": int(read), "completion_tokens": int(written)}}:
            return Usage(seconds, read, written)
    return Usage(seconds)


def answer_in(reply: str, source: str) -> str:
    """The reply without the chat around it. What only repeats the source's own words is not chat."""
    text = _OUR_TAG.sub("", reply).strip()
    if (preamble := _PREAMBLE.match(text)) and not _opens_alike(preamble[0], source):
        text = text[preamble.end() :]
    if (afterword := _AFTERWORD.search(text)) and afterword[0].strip().lower() not in source.lower():
        text = text[: afterword.start()].rstrip("-\n ")
    text = _unwrapped(text, source)
    if not text:
        raise EndpointError("endpoint_bad_reply")
    if _REFUSAL.match(text) and not _REFUSAL.match(source) and not _opens_alike(text, source):
        raise EndpointError("endpoint_refused")
    return text


def is_rewrite(text: str, source: str) -> bool:
    """However free, a rewrite is about as long as its source and shares some of its wording (Dice's coefficient)."""
    shortest, longest = (share * len(source) for share in _REWRITE_LENGTHS)
    new, old = _runs(text), _runs(source)
    return shortest <= len(text) <= longest and 2 * len(new & old) >= _LEAST_SHARED * (len(new) + len(old))


def _runs(text: str) -> set[bytes]:
    """Of bytes, so that a run holds about as much in Hangul as in Latin letters."""
    data = " ".join(text.lower().split()).encode()
    return {data[start : start + _RUN_BYTES] for start in range(len(data) - _RUN_BYTES + 1)}


def _text_of(part: object) -> str:
    match part:
        case str(text) | {"type": "text", "text": str(text)}:
            return text
    return ""


def _opens_alike(text: str, source: str) -> bool:
    opening = text.strip()[:_OPENING_LENGTH].lower()
    return fuzz.ratio(opening, source[: len(opening)].lower()) >= _SAME_OPENING


def _unwrapped(text: str, source: str) -> str:
    if text.startswith("```") and text.endswith("```"):
        return text.partition("\n")[2].removesuffix("```").strip()
    if text[-1:] == _CLOSING_QUOTE.get(text[:1]) and source[:1] not in _CLOSING_QUOTE:
        return text[1:-1].strip()
    return text

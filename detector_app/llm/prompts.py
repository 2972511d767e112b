"""The requests that we make, worded by `resources/prompts`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from string import Template
from typing import Any

from detector_app.paths import resource

# Our own <text> tag, and what chat templates take for the end of a turn: <|im_end|>, </s>, [INST].
_TAG_START = re.compile(r"<(?=[|｜/A-Za-z]|\s{1,8}/?\s{0,8}text\b)|\[(?=[/|]|INST\]|SYSTEM_PROMPT\])")
_ASSIGNMENT_TOKENS = 300

LANGUAGES = ("ko", "en", "vi", "th", "id")
"""Those with prompts of their own."""


@dataclass(frozen=True)
class Messages:
    """Our orders, and apart from them the text that they are about."""

    system: str
    user: str


@dataclass(frozen=True)
class Request:
    source: str
    messages: Messages
    max_tokens: int


@cache
def wording(language: str) -> dict[str, Any]:
    """The prompt file of a language. English serves those that have none."""
    name = f"{language}.toml" if language in LANGUAGES else "en.toml"
    return tomllib.loads(resource("prompts", name).read_text(encoding="utf-8"))


def defuse(text: str) -> str:
    """Make tags in a text plain characters, so that it cannot end its own quotation."""
    return _TAG_START.sub("‹", text)


def rewrite(language: str, passage: str) -> Request:
    """Paper 1, 3.2."""
    return _request("rewrite", language, passage, _room_for(language, length_of(language, passage)))


def continuation(language: str, opening: str, anchor: str = "") -> Request:
    """Paper 1, 3.1. It is to be as long as `anchor`, or else as a usual passage."""
    length = length_of(language, anchor) or wording(language)["passage_length"]
    return _request("continuation", language, opening, _room_for(language, length), length)


def inferred_assignment(language: str, excerpt: str) -> Request:
    return _request("assignment", language, excerpt, _ASSIGNMENT_TOKENS)


def reference(language: str, assignment: str, essay: str) -> Request:
    """Paper 2's reference. Only a few lengths are asked for, so that a class shares its answers."""
    essay_length = length_of(language, essay)
    length = min(wording(language)["reference_lengths"], key=lambda choice: abs(choice - essay_length))
    return _request("reference", language, assignment, _room_for(language, length), length)


def length_of(language: str, text: str) -> int:
    """In the unit that the prompts use: characters for Korean and Thai, otherwise words."""
    return len(text) if language in ("ko", "th") else len(text.split())


def _room_for(language: str, length: int) -> int:
    return 128 + int(length * wording(language)["tokens_per_unit"])


def _request(task: str, language: str, source: str, max_tokens: int, length: int = 0) -> Request:
    prompts = wording(language)
    orders = Template(prompts["tasks"][task]).substitute(length=length, language=language)
    messages = Messages(f"{orders} {prompts['rules']}", f"<text>\n{defuse(source)}\n</text>")
    return Request(source, messages, max_tokens)

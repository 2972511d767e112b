"""The `openai` package, held to one address, with its failures named by our codes."""

import json
import re
import time
from collections.abc import Callable
from contextlib import closing
from contextvars import ContextVar
from typing import Any

import httpx2
import openai

from detector_app.background import in_background
from detector_app.cancel import CancelToken
from detector_app.llm.endpoint import Endpoint, EndpointError

_CONNECT_TIMEOUT = 10.0
_MAX_REPLY_BYTES = 4_000_000
_NO_KEY = "none"  # The SDK insists on a key, and local servers ignore it.
_NO_QUOTA = ("insufficient_quota", "credit balance", "insufficient credit", "insufficient balance")
_BAD_KEY = ("api key", "api_key", "api-key")
_FILTERED = ("content_filter", "content_policy", "invalid_prompt")
_MODEL_PROBLEM = re.compile(r"\bmodel(?!.s maximum|s\b)|\bmodels/|no models")
_IN_ITS_PLACE = (200, 403, 451, 511)  # How a sign-in page or a school's filter answers for the server.
_ADJUSTABLE = ("temperature", "max_tokens", "max_completion_tokens")

_cancel: ContextVar[CancelToken] = ContextVar("cancel")


class ParameterRejected(Exception):
    """The server will not take this parameter of the request."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.name = name


class _Http(httpx2.Client):
    """Sits under the SDK's retries, and ends those that are unwanted, hopeless or paid for again."""

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        _cancel.get().check()
        seconds = request.extensions["timeout"]["read"]
        deadline = time.monotonic() + seconds
        try:  # httpx2 times each read, so by itself it would wait for ever for a server that drips.
            response = in_background(lambda: self._exchange(request, options, deadline)).result(seconds)
        except httpx2.ConnectTimeout:
            raise EndpointError("endpoint_unreachable") from None
        except (httpx2.TimeoutException, TimeoutError):
            raise EndpointError("endpoint_timeout") from None
        if _is_web_page(response) and response.status_code in _IN_ITS_PLACE:
            raise EndpointError("endpoint_web_page", f"HTTP {response.status_code}")
        if response.is_error and _code_of(response) == "endpoint_quota":
            raise _failure(response)
        return response

    def _exchange(self, request: httpx2.Request, options: dict[str, Any], deadline: float) -> httpx2.Response:
        body = bytearray()
        options["stream"] = True
        with closing(super().send(request, **options)) as response:
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > _MAX_REPLY_BYTES:
                    raise EndpointError("endpoint_bad_reply")
                if time.monotonic() > deadline:
                    raise TimeoutError
        headers = [(name, value) for name, value in response.headers.raw if not name.lower().startswith(b"content-")]
        return httpx2.Response(response.status_code, headers=headers, content=bytes(body), request=request)


class Transport:
    def __init__(self, endpoint: Endpoint, timeout: float) -> None:
        key = endpoint.api_key.strip()
        if not endpoint.host:
            raise EndpointError("endpoint_address")
        if not (key.isascii() and key.isprintable()):
            raise EndpointError("endpoint_key")
        try:
            # httpx2 verifies against the operating system's store; `trust_env` adds the system's proxy.
            http = _Http(follow_redirects=False, trust_env=not endpoint.is_loopback)
        except (ImportError, OSError, ValueError, httpx2.InvalidURL):  # Unusable proxy or CA settings.
            raise EndpointError("endpoint_unreachable") from None
        try:
            self._sdk = openai.OpenAI(
                base_url=endpoint.address,
                api_key=key or _NO_KEY,
                timeout=httpx2.Timeout(timeout, connect=_CONNECT_TIMEOUT),
                http_client=http,
            )
        except (ValueError, httpx2.InvalidURL):
            raise EndpointError("endpoint_address") from None

    def chat(self, parameters: dict[str, Any], cancel: CancelToken) -> object:
        create = self._sdk.chat.completions.with_raw_response.create
        return _call(lambda: create(**parameters).content, cancel, [p for p in _ADJUSTABLE if p in parameters])

    def models(self, cancel: CancelToken) -> object:
        return _call(lambda: self._sdk.get("/models", cast_to=httpx2.Response).content, cancel, [])


def _call(send: Callable[[], bytes], cancel: CancelToken, adjustable: list[str]) -> object:
    """The reply's JSON. The SDK's exceptions quote the server, so none is chained to ours."""
    _cancel.set(cancel)
    try:
        return json.loads(send())
    except openai.APIStatusError as error:
        named = [name for name in adjustable if name in error.response.text]
        if named and error.status_code in (400, 422):
            raise ParameterRejected(named[0]) from None
        raise _failure(error.response) from None
    except openai.APIConnectionError:
        raise EndpointError("endpoint_unreachable") from None
    except (openai.OpenAIError, ValueError, RecursionError):
        raise EndpointError("endpoint_bad_reply") from None


def _failure(response: httpx2.Response) -> EndpointError:
    return EndpointError(_code_of(response), f"HTTP {response.status_code}")


def _is_web_page(response: httpx2.Response) -> bool:
    return response.text.lstrip("\ufeff \t\r\n").startswith("<")


def _code_of(response: httpx2.Response) -> str:
    """Providers agree on neither the status nor the shape of the body, so the body is read as text."""
    status, body = response.status_code, "" if _is_web_page(response) else response.text.lower()
    if status == 402 or any(sign in body for sign in _NO_QUOTA):
        return "endpoint_quota"
    if any(sign in body for sign in _FILTERED):
        return "endpoint_refused"
    if status == 401 or (status == 400 and any(sign in body for sign in _BAD_KEY)):
        return "endpoint_key"
    if status in (400, 403, 404) and _MODEL_PROBLEM.search(body):
        return "endpoint_model"
    if status == 403:
        return "endpoint_key"
    if status == 429:
        return "endpoint_rate_limit"
    if status in (408, 504):
        return "endpoint_timeout"
    if status < 400 or status in (404, 405):
        return "endpoint_address"
    return "endpoint_unreachable" if status >= 500 or status == 407 else "endpoint_bad_reply"

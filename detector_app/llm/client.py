"""One endpoint's completions and models, whichever provider it is."""

import os
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from detector_app.background import in_background, result_of
from detector_app.cancel import CancelToken
from detector_app.llm.cache import ReplyCache
from detector_app.llm.endpoint import Endpoint, EndpointError
from detector_app.llm.prompts import Messages
from detector_app.llm.replies import Completion, Usage, read_completion, read_usage

if TYPE_CHECKING:
    from detector_app.llm.transport import Transport

DEFAULT_TIMEOUT = 180.0  # A local server loads its model on the first request, and queues the others.
_THINKING_TOKENS = 8192


class LlmClient:
    """Thread-safe, and free to make: the SDK is loaded for the first request that the cache cannot answer."""

    def __init__(self, endpoint: Endpoint, cache: ReplyCache | None, timeout: float = DEFAULT_TIMEOUT) -> None:
        self.endpoint = endpoint
        self.meter: Callable[[Messages, Usage], None] = lambda messages, usage: None
        """Hears of every answered request, on the thread that made it. A stored reply is not one."""
        self._cache = cache
        self._timeout = timeout
        self._lock = threading.Lock()
        self._transport: Transport | None = None
        self._rejected: set[str] = set()
        self._thinks = False

    def complete(self, messages: Messages, max_tokens: int, cancel: CancelToken | None = None) -> str:
        """The reply at temperature 0, without the model's thinking. Once cancelled, nothing more is sent."""
        ask = partial(self._ask, messages, max_tokens, cancel or CancelToken())
        return self._cache.fetch(self.endpoint, messages, ask) if self._cache else ask()

    def list_models(self, cancel: CancelToken) -> list[str]:
        """Never cached, so it also shows whether the address and the key work now."""
        match result_of(in_background(lambda: self._connect().models(cancel)), cancel):
            case {"data": list(models)}:
                names = (model.get("id") for model in models if isinstance(model, dict))
                return sorted({name.removeprefix("models/") for name in names if isinstance(name, str)})
            case {"data": None}:  # Ollama with no model pulled.
                return []
        raise EndpointError("endpoint_bad_reply")

    def _ask(self, messages: Messages, max_tokens: int, cancel: CancelToken) -> str:
        if not self.endpoint.model.strip():
            raise EndpointError("endpoint_model")
        had_room_to_think = self._thinks or "max_tokens" in self._rejected
        completion = self._send(messages, max_tokens, cancel)
        # A token is at least a byte, so a shorter reply that hit the limit spent it on thinking.
        if completion.cut_off and len(completion.text.encode()) < max_tokens and not had_room_to_think:
            self._thinks = True
            completion = self._send(messages, max_tokens, cancel)
        return completion.usable_text()

    def _send(self, messages: Messages, max_tokens: int, cancel: CancelToken) -> Completion:
        transport = self._connect()
        from detector_app.llm.transport import ParameterRejected

        rejected = set(self._rejected)
        while True:  # Ends, since a rejected parameter is not sent again.
            try:
                start = time.perf_counter()
                body = transport.chat(self._parameters(messages, max_tokens, rejected), cancel)
            except ParameterRejected as parameter:
                rejected.add(parameter.name)
            else:
                self._rejected |= rejected  # Only now: an error may just be quoting an essay about temperature.
                self.meter(messages, read_usage(body, time.perf_counter() - start))
                return read_completion(body)

    def _parameters(self, messages: Messages, max_tokens: int, rejected: set[str]) -> dict[str, Any]:
        reasons = "max_tokens" in rejected
        limit = "max_completion_tokens" if reasons else "max_tokens"
        parameters = {
            "model": self.endpoint.model.strip(),
            "messages": [
                {"role": "system", "content": messages.system},
                {"role": "user", "content": messages.user},
            ],
            "temperature": 0,
            limit: max_tokens + (_THINKING_TOKENS if self._thinks or reasons else 0),
        }
        return {name: value for name, value in parameters.items() if name not in rejected}

    def _connect(self) -> "Transport":
        with self._lock:
            if self._transport is None:
                _forget_sdk_environment()
                from detector_app.llm.transport import Transport

                self._transport = Transport(self.endpoint, self._timeout)
            return self._transport


def _forget_sdk_environment() -> None:
    """The SDK takes credentials, headers and logging from these, some on import, and has no switch for it."""
    for name in list(os.environ):
        if name.startswith("OPENAI_"):
            os.environ.pop(name, None)

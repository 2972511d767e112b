"""The endpoint that the settings and the environment choose."""

import os

from detector_app.llm.cache import ReplyCache
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import Endpoint
from detector_app.llm.keys import KeyStore
from detector_app.paths import home_dir
from detector_app.settings import Settings


class Service:
    """One for the life of the process, since it holds the keys that no keyring took."""

    def __init__(self) -> None:
        self.keys = KeyStore()
        self.replies = ReplyCache(home_dir() / "replies.sqlite")

    @staticmethod
    def chosen(settings: Settings) -> Endpoint | None:
        """Without its key, so that asking never opens the keyring."""
        address = os.environ.get("ESSAYLENS_ENDPOINT") or settings.endpoint_address
        model = os.environ.get("ESSAYLENS_ENDPOINT_MODEL") or settings.endpoint_model
        return Endpoint(address, model) if address and model else None

    def client(self, chosen: Endpoint) -> LlmClient:
        key = os.environ.get("ESSAYLENS_API_KEY") or self.keys.get(chosen.base_url)
        return LlmClient(Endpoint(chosen.base_url, chosen.model, key), self.replies)

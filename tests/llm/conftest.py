import pytest

from detector_app.llm.cache import ReplyCache
from detector_app.llm.client import LlmClient


@pytest.fixture
def cache(tmp_path):
    return ReplyCache(tmp_path / "replies.sqlite")


@pytest.fixture
def client(scripted_server, cache):
    return LlmClient(scripted_server.endpoint, cache)

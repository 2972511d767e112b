import pytest

from detector_app.llm.endpoint import Endpoint


@pytest.mark.parametrize(
    ("address", "model", "host", "leaves"),
    [
        (" http://LOCALHOST:11434/v1/ ", "gemma3", "localhost", False),
        ("http://[::1]:8080/v1", "m", "::1", False),
        ("http://127.0.0.1/v1", "gpt-oss:120b-cloud", "127.0.0.1", True),
        ("http://127.0.0.1/v1", "glm:cloud", "127.0.0.1", True),
        ("https://localhost.example/v1", "m", "localhost.example", True),
        ("http://localhost@school.example/v1", "m", "", True),
        ("localhost:11434", "m", "", True),
        ("http://localhost:port", "m", "", True),
        ("http://[", "m", "", True),
    ],
)
def test_where_an_address_leads(address, model, host, leaves):
    endpoint = Endpoint(address, model)
    assert (endpoint.host, endpoint.leaves_machine) == (host, leaves)


def test_the_key_is_not_shown():
    assert "secret" not in repr(Endpoint("http://localhost", "m", "secret"))

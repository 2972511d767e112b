import keyring
import pytest
from keyring.backends import fail, null

from detector_app.llm.keys import KeyStore

ADDRESS = "https://one.example/v1"


class MemoryKeyring(null.Keyring):
    def __init__(self, priority):
        self.__dict__.update(priority=priority, stored={})

    priority = -1  # Keeps keyring from discovering this class.

    def get_password(self, service, username):
        return self.stored.get((service, username))

    def set_password(self, service, username, password):
        self.stored[service, username] = password

    def delete_password(self, service, username):
        del self.stored[service, username]


@pytest.fixture
def use(monkeypatch):
    return lambda backend: monkeypatch.setattr(keyring.core, "_keyring_backend", backend)


def test_a_key_lasts_and_belongs_to_its_address(use):
    use(MemoryKeyring(5))
    assert KeyStore().set(ADDRESS, "secret")
    assert KeyStore().get(ADDRESS + "/") == "secret"
    assert KeyStore().get("https://two.example/v1") == KeyStore().get("http://one.example/v1") == ""
    KeyStore().delete(ADDRESS)
    KeyStore().delete(ADDRESS)
    assert KeyStore().get(ADDRESS) == ""


@pytest.mark.parametrize("backend", [fail.Keyring(), null.Keyring(), MemoryKeyring(0.5)])
def test_without_a_safe_keyring_a_key_lasts_until_exit(backend, use):
    use(backend)
    keys = KeyStore()
    assert not keys.set(ADDRESS, "secret")
    assert keys.get(ADDRESS) == "secret"
    assert KeyStore().get(ADDRESS) == ""
    keys.delete(ADDRESS)
    assert keys.get(ADDRESS) == ""

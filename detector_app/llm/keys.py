"""API keys, in the operating system's keyring and nowhere else on disk."""

from contextlib import suppress

from detector_app.llm.endpoint import canonical_address

_SERVICE = "EssayLens"


class KeyStore:
    """Keys by address, so that changing the address never takes the old key along.

    Backends raise their platform's own exceptions (D-Bus, Win32) besides keyring's, hence the wide catches.
    """

    def __init__(self) -> None:
        self._until_exit: dict[str, str] = {}

    def get(self, base_url: str) -> str:
        """The key stored for this address, or an empty string."""
        import keyring

        address = canonical_address(base_url)
        if address in self._until_exit:
            return self._until_exit[address]
        with suppress(Exception):
            return keyring.get_password(_SERVICE, address) or ""
        return ""

    def set(self, base_url: str, key: str) -> bool:
        """False if no keyring took the key: it is then kept in memory until exit."""
        import keyring

        address = canonical_address(base_url)
        self._until_exit[address] = key
        with suppress(Exception):
            backend = keyring.get_keyring()
            # By keyring's convention, a priority under 1 marks the plain-file and do-nothing backends.
            stores = [store for store in getattr(backend, "backends", [backend]) if store.priority >= 1]
            stores[0].set_password(_SERVICE, address, key)
            del self._until_exit[address]
        return address not in self._until_exit

    def delete(self, base_url: str) -> None:
        import keyring

        address = canonical_address(base_url)
        self._until_exit.pop(address, None)
        with suppress(Exception):
            keyring.delete_password(_SERVICE, address)

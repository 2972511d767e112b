"""The base of every failure that the user is told about."""


class AppError(Exception):
    """A failure named by a code, which the interface words. `detail` never holds essay text or a key."""

    def __init__(self, code: str, detail: str = "") -> None:
        super().__init__(code, detail)
        self.code = code
        self.detail = detail

"""The interface's sentences in one language."""

import tomllib

from detector_app.errors import AppError
from detector_app.paths import resource


class Wording:
    """`say("section.key", name=value)`. A locale that is not Korean gets English."""

    def __init__(self, locale: str) -> None:
        self.language = "ko" if locale.lower().startswith("ko") else "en"
        self._sections = tomllib.loads(resource("translations", f"{self.language}.toml").read_text("utf-8"))

    def __call__(self, key: str, **values: object) -> str:
        section, name = key.split(".")
        return str(self._sections[section][name]).format(**values)

    def error(self, error: AppError) -> str:
        return self(f"error.{error.code}", detail=error.detail)

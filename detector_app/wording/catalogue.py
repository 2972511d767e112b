"""The interface's sentences in one language."""

import tomllib

from detector_app.errors import AppError
from detector_app.paths import resource


class Wording:
    """Called with a dotted key and the values for its blanks. A locale that is not Korean gets English."""

    def __init__(self, locale: str) -> None:
        self.language = "ko" if locale.lower().startswith("ko") else "en"
        self.sentences: dict[str, str] = {
            f"{section}.{name}": sentence
            for path in resource("translations", self.language).glob("*.toml")
            for section, sentences in tomllib.loads(path.read_text("utf-8")).items()
            for name, sentence in sentences.items()
        }

    def __call__(self, key: str, **values: object) -> str:
        return self.sentences[key].format(**values)

    def error(self, error: AppError) -> str:
        """A detail may have a sentence of its own, under `code_detail`."""
        particular = f"error.{error.code}_{error.detail}"
        return self(particular if particular in self.sentences else f"error.{error.code}", detail=error.detail)

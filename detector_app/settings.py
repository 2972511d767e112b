"""What the user has chosen. The API key is never among it."""

import tempfile
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from detector_app.errors import AppError
from detector_app.files import write_atomically
from detector_app.paths import home_dir


class Settings(BaseModel, frozen=True):
    format: Literal[1] = 1
    language: Literal["system", "ko", "en"] = "system"
    theme: Literal["system", "light", "dark"] = "system"
    endpoint_address: str = ""
    endpoint_model: str = ""
    profile: str = ""
    """The name of the teacher's own profile. Empty for the standard one."""
    scorers: dict[str, str] = {}
    """A model's key, by language. Any other language takes the best scorer that is installed."""


def _path() -> Path:
    return home_dir() / "settings.json"


def load_settings() -> tuple[Settings, AppError | None]:
    """A file that cannot be understood is moved aside, never overwritten, and the error says where to."""
    try:
        return Settings.model_validate_json(_path().read_bytes()), None
    except (FileNotFoundError, NotADirectoryError):
        return Settings(), None
    except ValidationError:
        aside = Path(tempfile.mkdtemp(prefix="damaged-", dir=home_dir()), _path().name)
        return Settings(), AppError("settings_damaged", str(_path().replace(aside)))


def save_settings(settings: Settings) -> None:
    try:
        write_atomically(_path(), settings.model_dump_json(indent=1).encode())
    except OSError as error:
        raise AppError("cannot_write", str(_path())) from error

"""What the user has chosen. The API key is never among it."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field, ValidationError

from detector_app.errors import AppError
from detector_app.files import set_aside, sole_writer, write_atomically, writing
from detector_app.paths import home_dir

_ENDPOINT = {"endpoint_address", "endpoint_model"}
"""One is of no use with another's."""


class Settings(BaseModel, frozen=True, extra="allow"):
    """Fields that a later release has added are kept."""

    format: Literal[1] = 1
    language: Literal["system", "ko", "en"] = "system"
    theme: Literal["system", "light", "dark"] = "system"
    endpoint_address: str = ""
    endpoint_model: str = ""
    profile: str = ""
    """The name of the teacher's own profile. Empty for the standard one."""
    scorers: dict[str, str] = {}
    """A model's key, by language. Any other language takes the best scorer that is installed."""


class _Newer(BaseModel):
    format: int = Field(gt=1)


def _path() -> Path:
    return home_dir() / "settings.json"


def load_settings() -> tuple[Settings, AppError | None]:
    """The defaults and the reason, where the file cannot be used."""
    try:
        return _stored() or Settings(), None
    except AppError as error:
        return Settings(), error


def save_settings(settings: Settings, before: Settings | None = None) -> None:
    """With `before`, saves only what has changed since, and so keeps what another copy of the app has saved."""
    changes = settings.model_dump()
    if before:
        changed = {name for name, value in before if changes.get(name) != value}
        changes = settings.model_dump(include=changed | _ENDPOINT if changed & _ENDPOINT else changed)
    with sole_writer(home_dir()), writing(_path()):
        stored = settings
        try:
            stored = _stored() or settings
        except AppError as error:
            if error.code != "settings_damaged":
                raise
        write_atomically(_path(), stored.model_copy(update=changes).model_dump_json(indent=1).encode())


def _stored() -> Settings | None:
    """A damaged file is set aside, and the error says where."""
    try:
        data = _path().read_bytes()
        with suppress(ValidationError):
            return Settings.model_validate_json(data)
        with suppress(ValidationError):
            _Newer.model_validate_json(data)
            raise AppError("settings_newer", str(_path()))
        raise AppError("settings_damaged", str(set_aside(_path())))
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise AppError("settings_unreadable", str(_path())) from error

"""Where requests go, and the ways in which that can fail."""

from dataclasses import dataclass, field
from ipaddress import ip_address
from urllib.parse import urlsplit

from detector_app.errors import AppError

# Failures that the next request would meet too, the most telling first.
FINAL_CODES = (
    "endpoint_key",
    "endpoint_quota",
    "endpoint_model",
    "endpoint_address",
    "endpoint_web_page",
    "endpoint_unreachable",
    "endpoint_rate_limit",
    "endpoint_timeout",
)
ERROR_CODES = (*FINAL_CODES, "endpoint_off_task", "endpoint_refused", "endpoint_cut_off", "endpoint_bad_reply")


class EndpointError(AppError):
    """One of `ERROR_CODES`. `detail` is at most an HTTP status: servers quote essays and keys back."""

    @property
    def final(self) -> bool:
        return self.code in FINAL_CODES


def canonical_address(base_url: str) -> str:
    """The spelling of an address under which its key and its replies are stored."""
    return base_url.strip().rstrip("/")


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)

    @property
    def address(self) -> str:
        return canonical_address(self.base_url)

    @property
    def host(self) -> str:
        """Empty unless the address is a plain http(s) URL, whose host nobody could misread."""
        try:
            url = urlsplit(self.address)
            usable = url.scheme in ("http", "https") and url.port != 0 and url.username is None
        except ValueError:
            return ""
        plain = self.address.isprintable() and not any(character in self.address for character in " \\?#")
        return (url.hostname or "") if usable and plain else ""

    @property
    def is_loopback(self) -> bool:
        try:
            return ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def leaves_machine(self) -> bool:
        """Ollama forwards its cloud models' requests although its own address is local."""
        return not self.is_loopback or self.model.strip().lower().endswith(("-cloud", ":cloud"))


@dataclass(frozen=True)
class Preset:
    """`default_model` is empty where the teacher picks from the server's own list."""

    name: str
    base_url: str
    default_model: str


PRESETS = (
    Preset("OpenAI", "https://api.openai.com/v1", "gpt-4o-mini"),
    Preset("Ollama", "http://localhost:11434/v1", ""),
    Preset("LM Studio", "http://localhost:1234/v1", ""),
    Preset("llama.cpp", "http://localhost:8080/v1", ""),
    Preset("Naver CLOVA Studio", "https://clovastudio.stream.ntruss.com/v1/openai", "HCX-005"),
    Preset("Upstage", "https://api.upstage.ai/v1", "solar-pro2"),
    Preset("Gemini", "https://generativelanguage.googleapis.com/v1beta/openai/", "gemini-flash-latest"),
    Preset("Anthropic", "https://api.anthropic.com/v1/", "claude-haiku-4-5"),
)

"""Which OpenAI-compatible endpoints are configured. A key stays with the address that it was configured for."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from voirdire import ROOT
from voirdire.core.errors import VoirdireError
from voirdire.core.words import listing

_OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Endpoint:
    name: str
    url: str = field(repr=False)
    key: str = field(repr=False)

    @property
    def key_variable(self) -> str:
        return "OPENAI_API_KEY" if self.name == "openai" else f"VOIRDIRE_ENDPOINT_{self.name.upper()}_KEY"

    def scrub(self, text: str) -> str:
        """Servers sometimes quote the key that they were sent."""
        return text.replace(self.key, "[key]") if len(self.key) > 3 else text


def endpoint_and_model(model: str) -> tuple[str, str] | None:
    """The two halves of a `model` that is written ENDPOINT:MODEL. A path is no such name, even with a colon in it."""
    found = re.fullmatch(r"(\w{2,}):(.+)", model)
    return (found[1], found[2]) if found and not os.path.exists(model) else None  # noqa: PTH110  Path raises if too long


def _settings() -> dict[str, str]:
    """Streamlit's secrets files, then the environment, so that commands and pages see the same endpoints."""
    settings: dict[str, object] = {}
    for folder in (Path.home(), Path.cwd(), ROOT):
        if (file := folder / ".streamlit" / "secrets.toml").is_file():
            try:
                settings |= tomllib.loads(file.read_text(encoding="utf-8-sig"))
            except ValueError as error:
                raise VoirdireError(f"The secrets file {file} is not valid TOML.") from error
    return {name: value.strip() for name, value in (settings | os.environ).items() if isinstance(value, str)}


def configured_endpoints() -> dict[str, Endpoint]:
    settings = _settings()
    endpoints = {}
    for variable, url in settings.items():
        if named := re.fullmatch(r"VOIRDIRE_ENDPOINT_(\w+)_URL", variable):
            key = settings.get(f"VOIRDIRE_ENDPOINT_{named[1]}_KEY", "")
            endpoints[named[1].lower()] = Endpoint(named[1].lower(), url, key)
    url, key = settings.get("OPENAI_BASE_URL", ""), settings.get("OPENAI_API_KEY", "")
    if url or key:
        endpoints["openai"] = Endpoint("openai", url or _OPENAI_URL, key)
    return endpoints


def find_endpoint(name: str) -> Endpoint:
    endpoints = configured_endpoints()
    if name.lower() not in endpoints:
        variable = "OPENAI_API_KEY" if name == "openai" else f"VOIRDIRE_ENDPOINT_{name.upper()}_URL"
        raise VoirdireError(
            f"The endpoint “{name}” is not configured. Set {variable} in the environment or in Streamlit's secrets. "
            f"Configured: {listing(endpoints) or 'none'}."
        )
    return endpoints[name.lower()]

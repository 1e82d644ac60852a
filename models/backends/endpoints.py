"""Which OpenAI-compatible endpoints are configured. A key stays with the address that it was configured for."""

import math
import os
import re
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

from voirdire import ROOT, STARTING_ENVIRONMENT
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.store.endpoints import added_addresses, listed_models
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import listing

_OPENAI_URL = "https://api.openai.com/v1"
# A server -> the name and the address that it gets unless the user changes them, and how to start it.
PRESETS = {
    "Ollama": ("ollama", "http://localhost:11434/v1", "ollama pull llama3.2"),
    "llama.cpp": ("llama", "http://localhost:8080/v1", "llama-server -m model.gguf --jinja"),
    "LM Studio": ("lmstudio", "http://localhost:1234/v1", "lms server start"),
    "vLLM": ("vllm", "http://localhost:8000/v1", "vllm serve Qwen/Qwen3-8B"),
}


@dataclass(frozen=True)
class Endpoint:
    """One that `is_added` was added on a page, and so has no key."""

    name: str
    url: str = field(repr=False)
    key: str = field(repr=False)
    is_added: bool = False

    @property
    def key_variable(self) -> str:
        return "OPENAI_API_KEY" if self.name == "openai" else f"VOIRDIRE_ENDPOINT_{self.name.upper()}_KEY"

    @property
    def shown_address(self) -> str:
        """Without a user, a password or a query, any of which may be secret."""
        return re.sub(r"(?<=//)[^/]*@|[?#].*", "", self.url)

    def scrub(self, text: str) -> str:
        """The `text` without the key, which servers sometimes quote."""
        return text.replace(self.key, "[key]") if len(self.key) > 3 else text


def endpoint_and_model(model: str) -> tuple[str, str] | None:
    """The two halves of a `model` that is written ENDPOINT:MODEL. A path is no such name, even with a colon in it."""
    found = re.fullmatch(r"(\w{2,}):(.+)", model)
    return (found[1], found[2]) if found and not os.path.exists(model) else None  # noqa: PTH110  Path raises if too long


def _secrets() -> dict[str, str]:
    secrets: dict[str, object] = {}
    for folder in (Path.home(), Path.cwd(), ROOT):
        if (file := folder / ".streamlit" / "secrets.toml").is_file():
            try:
                with Source.open(file).stream(verbatim=True) as stream:
                    secrets |= tomllib.loads(stream.read())
            except ValueError as error:
                raise VoirdireError(f"The secrets file {file} is not valid TOML.") from error
    return {name: str(value) for name, value in secrets.items() if type(value) in (str, int, float)}


def environment() -> dict[str, str]:
    """The environment as the user set it. The dashboard's Streamlit copies the secrets files over it."""
    try:
        copied = {name for name, value in _secrets().items() if os.environ.get(name) == value}
    except VoirdireError:
        copied = set()
    return os.environ | {name: value for name, value in STARTING_ENVIRONMENT.items() if name in copied}


def _settings() -> dict[str, str]:
    """Streamlit's secrets files, and over them the environment, so that commands and pages see the same endpoints."""
    return {name: value.strip() for name, value in (_secrets() | environment()).items()}


def setting(name: str) -> str:
    """The variable `name` in the environment, or else in Streamlit's secrets, or else ""."""
    return _settings().get(name, "")


def number_setting(name: str, default: float, *, may_be_zero: bool = False) -> float:
    """The setting `name` as a positive number, or the `default`. With `may_be_zero`, zero is allowed too."""
    try:
        value = float(setting(name) or default)
    except ValueError:
        value = math.nan
    if not (0 < value < math.inf or (may_be_zero and value == 0)):
        raise VoirdireError(f"{name} must be a number {'of zero or more' if may_be_zero else 'above zero'}.")
    return value


def configured_endpoints(workspace: Workspace | None = None) -> dict[str, Endpoint]:
    """By their names, in lower case: those of the settings, which win, and those added to a `workspace`."""
    settings, added = _settings(), added_addresses(workspace) if workspace else {}
    endpoints = {name: Endpoint(name, url, "", is_added=True) for name, url in added.items()}
    for variable, url in settings.items():
        if named := re.fullmatch(r"VOIRDIRE_ENDPOINT_(\w+)_URL", variable):
            key = settings.get(f"VOIRDIRE_ENDPOINT_{named[1]}_KEY", "")
            endpoints[named[1].lower()] = Endpoint(named[1].lower(), url, key)
    url, key = settings.get("OPENAI_BASE_URL", ""), settings.get("OPENAI_API_KEY", "")
    if url or key:
        endpoints["openai"] = Endpoint("openai", url or _OPENAI_URL, key)
    return endpoints


def find_endpoint(name: str, workspace: Workspace | None = None) -> Endpoint:
    """The endpoint called `name`, in any letter case, in the settings or the `workspace`."""
    endpoints = configured_endpoints(workspace)
    if name.lower() not in endpoints:
        variable = "OPENAI_API_KEY" if name == "openai" else f"VOIRDIRE_ENDPOINT_{name.upper()}_URL"
        raise VoirdireError(
            f"The endpoint “{name}” is not configured. Add it under Models → Endpoints, or set {variable} in the "
            f"environment or in Streamlit's secrets. Configured: {listing(endpoints) or 'none'}."
        )
    endpoint = endpoints[name.lower()]
    if not re.fullmatch(r"https?://[^\s/?#]+\S*", endpoint.url, re.IGNORECASE):
        raise VoirdireError(f"The address of the endpoint “{name}” must begin with http:// or https://.")
    if not (endpoint.key.isascii() and endpoint.key.isprintable()):
        raise VoirdireError(f"{endpoint.key_variable} holds a character that no key has. Paste it again.")
    return endpoint


def new_endpoint(workspace: Workspace, name: str, address: str) -> Endpoint:
    """One that could be added to the `workspace`, from a `name` and an `address` as people type them."""
    name, address = name.strip().lower(), address.strip()
    if not re.fullmatch(r"[a-z0-9_]{2,30}", name):
        raise VoirdireError("An endpoint's name has 2 to 30 letters, digits or underscores, as in “lab”.")
    if name in ("openai", "batch", *configured_endpoints(workspace)):
        raise VoirdireError(f"The name “{name}” is taken. Choose another.")
    found = re.fullmatch(r"(https?://)?([^\s/?#@]+)(/[^\s?#]*)?", address, re.IGNORECASE)
    if not found:
        raise VoirdireError("An address looks like http://localhost:11434/v1, with no user, password or query in it.")
    path = (found[3] or "").rstrip("/").removesuffix("/chat/completions").removesuffix("/models") or "/v1"
    return Endpoint(name, f"{found[1] or 'http://'}{found[2]}{path}", "", is_added=True)


def endpoint_models(workspace: Workspace) -> list[str]:
    """ENDPOINT:MODEL for each model that an endpoint of the `workspace` listed when it was last asked."""
    try:
        present = configured_endpoints(workspace)
    except VoirdireError:  # a broken secrets file is reported where an endpoint is needed
        return []
    return [f"{name}:{model}" for name, own in listed_models(workspace).items() if name in present for model in own]

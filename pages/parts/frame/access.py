"""Who may use the dashboard: anyone on this machine, visitors to a demo, or whoever has the password."""

import ipaddress
import os

from voirdire import STARTING_ENVIRONMENT
from voirdire.core.errors import VoirdireError

DEMO_VARIABLE = "VOIRDIRE_DEMO"
PASSWORD_VARIABLE = "VOIRDIRE_PASSWORD"


def is_demo() -> bool:
    return os.environ.get(DEMO_VARIABLE, "") not in ("", "0")


def password() -> str:
    """From the environment, else from secrets.toml; empty where there is none."""
    return STARTING_ENVIRONMENT.get(PASSWORD_VARIABLE) or os.environ.get(PASSWORD_VARIABLE, "")


def is_loopback(host: str | None) -> bool:
    """Whether `host`, a name or an address, is this machine alone."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def require_protection(host: str | None) -> None:
    """Refuse to listen on `host` where others could reach it, unless this is a demo or has a password."""
    if not (is_loopback(host) or is_demo() or password()):
        raise VoirdireError(
            f"Listening on {host or 'every address'} lets others change your data and start jobs. "
            f"Set a password in {PASSWORD_VARIABLE}, or use --demo."
        )

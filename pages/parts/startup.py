"""What the server does once, as it starts."""

import importlib
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from voirdire.core.errors import VoirdireError


def _prepare_first_screen() -> None:
    with suppress(VoirdireError):  # the page meets the same error, and can show it
        importlib.import_module("voirdire.pages.explore").prepare()


preparation = threading.Thread(target=_prepare_first_screen, daemon=True)


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """The first screen is worked out while the browser is still fetching Streamlit."""
    preparation.start()
    yield

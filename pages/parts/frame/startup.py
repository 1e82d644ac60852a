"""What the server does once, as it starts."""

import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from voirdire.core.errors import VoirdireError


class Preparation:
    """Runs `work` in the background, while the browser is still fetching Streamlit."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._thread = threading.Thread(target=self._attempt, args=(work,), daemon=True)

    @staticmethod
    def _attempt(work: Callable[[], None]) -> None:
        with suppress(VoirdireError):  # the page meets the same error, and can show it
            work()

    @asynccontextmanager
    async def lifespan(self, _app: object) -> AsyncIterator[None]:
        """For `st.App`."""
        self._thread.start()
        yield

    def wait(self) -> None:
        """Two threads that import pandas and Plotly at once can each meet the other's half-made modules."""
        if self._thread.is_alive():
            self._thread.join()

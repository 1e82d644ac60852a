"""A real server and a real Chromium, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from playwright.sync_api import Browser, sync_playwright

from voirdire import ROOT
from voirdire.core.errors import VoirdireError

DASHBOARD = (sys.executable, "-P", str(ROOT / "__main__.py"), "serve", "--headless", "--port")
_QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic")


def find_chromium() -> str | None:
    """The path of a Chromium on PATH."""
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium() -> Iterator[Browser]:
    """A headless browser that makes no request of its own."""
    if not (program := find_chromium()):
        raise VoirdireError("There is no Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_QUIET)


def free_port() -> int:
    """A loopback port that nothing listens on now."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    """Whether something accepts connections on this loopback `port`."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def serving(command: Sequence[str] = DASHBOARD, folder: Path | None = None, **variables: str) -> Iterator[str]:
    """Run `command`, which takes a port last, in `folder` and with these environment `variables`.

    Gives its address. It ends with all that it started.
    """
    port = free_port()
    with tempfile.TemporaryFile("w+") as log:
        server = psutil.Popen(
            [*command, str(port)], cwd=folder, env={**os.environ, **variables}, stdout=log, stderr=subprocess.STDOUT
        )
        try:
            while not is_listening(port) and server.poll() is None:
                time.sleep(0.01)
            yield f"http://127.0.0.1:{port}"
        finally:
            with suppress(psutil.Error):
                for process in (*server.children(recursive=True), server):
                    with suppress(psutil.Error):
                        process.kill()
            server.wait()
            log.seek(0)
            if "Traceback" in (said := log.read()):
                raise RuntimeError(f"The server met a fault:\n{said}")

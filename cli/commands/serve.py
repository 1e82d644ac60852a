"""voirdire serve"""

import gc
import os

import click

from voirdire import ROOT
from voirdire.cli.listening import PORT, host_option, listen
from voirdire.pages.parts.frame.access import DEMO_VARIABLE, is_loopback, require_protection

_OBJECTS_BETWEEN_COLLECTIONS = 50_000


@click.command("serve")
@click.option("--port", type=PORT, help="Default: 8501, or the next free one.")
@host_option
@click.option("--demo", is_flag=True, help="Visitors can explore, and can change or start nothing.")
@click.option("--headless", is_flag=True, help="Do not open a browser.")
def serve_command(port: int | None, host: str, demo: bool, headless: bool) -> None:
    """Run the dashboard. Beyond loopback it needs --demo, or a password in VOIRDIRE_PASSWORD."""
    # Starting makes many objects and little garbage, so the collector's usual 700 has it search in vain.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    from streamlit.web.cli import main as streamlit

    if demo:
        os.environ[DEMO_VARIABLE] = "1"
    require_protection(host)
    arguments = ["run", str(ROOT / "app.py"), f"--server.address={host}"]
    if port is not None:
        listen(host, port).close()
        arguments.append(f"--server.port={port}")
    if is_loopback(host):
        # Otherwise a web page could point its own name at this address, and use the dashboard.
        arguments += [f"--server.allowedHosts={name}" for name in ("localhost", "127.0.0.1", "::1", host)]
    if demo:
        arguments += ["--client.showErrorDetails=none", "--server.maxUploadSize=1"]
    streamlit([*arguments, *(["--server.headless=true"] if headless else [])], prog_name="streamlit")

"""serve and collect."""

import os
import socket

import click

from voirdire import ROOT
from voirdire.core.errors import VoirdireError
from voirdire.pages.parts.access import DEMO_VARIABLE, is_loopback, require_protection

_host_option = click.option("--host", default="127.0.0.1", help="The address to listen on.")
_PORT = click.IntRange(0, 65535)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise VoirdireError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error


@click.command("serve")
@click.option("--port", type=_PORT, help="Default: 8501, or the next free one.")
@_host_option
@click.option("--demo", is_flag=True, help="Visitors can explore, and can change or start nothing.")
@click.option("--headless", is_flag=True, help="Do not open a browser.")
def serve_command(port: int | None, host: str, demo: bool, headless: bool) -> None:
    """Run the dashboard. Beyond loopback it needs --demo, or a password in VOIRDIRE_PASSWORD."""
    from streamlit.web.cli import main as streamlit

    if demo:
        os.environ[DEMO_VARIABLE] = "1"
    require_protection(host)
    arguments = ["run", str(ROOT / "app.py"), f"--server.address={host}"]
    if port is not None:
        _listen(host, port).close()
        arguments.append(f"--server.port={port}")
    if is_loopback(host):
        # Otherwise a web page could point its own name at this address, and use the dashboard.
        arguments += [f"--server.allowedHosts={name}" for name in ("localhost", "127.0.0.1", "::1", host)]
    if demo:
        arguments += ["--client.showErrorDetails=none", "--server.maxUploadSize=1"]
    streamlit([*arguments, *(["--server.headless=true"] if headless else [])], prog_name="streamlit")


@click.command("collect")
@click.argument("study")
@click.option("--judge", "judges", multiple=True, help="Make a link for this person. Links that exist stay valid.")
@click.option("--target", type=int, help="Judgments by people on each step. Default: 4, or the last one given.")
@click.option("--port", type=_PORT, default=8600)
@_host_option
@click.option("--public-url", help="The address in the links, where judges come through a proxy.")
@click.option("--quiet", is_flag=True, help="Do not print the links.")
def collect_command(
    study: str, judges: tuple[str, ...], target: int | None, port: int, host: str, public_url: str | None, quiet: bool
) -> None:
    """Serve blind judging to people, each by a link of their own, and nothing else."""
    import uvicorn

    from voirdire.core.sources import stored_study_name
    from voirdire.core.store.links import invite, load_collection, note_server
    from voirdire.core.store.workspace import Workspace
    from voirdire.pages.judging.server import judging_app

    workspace, listener = Workspace(), _listen(host, port)
    name = stored_study_name(workspace, study)
    invite(workspace, name, judges, target)
    if not (collection := load_collection(workspace, name)).tokens:
        invite(workspace, name, [f"Judge {number + 1}" for number in range(collection.target)])
    reachable = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    key = note_server(workspace, name, (public_url or f"http://{reachable}:{listener.getsockname()[1]}").rstrip("/"))
    if not quiet:
        for judge, link in load_collection(workspace, name).links().items():
            click.echo(f"{judge}\t{link}")
        click.echo("Give each judge their own link. Press Ctrl+C to stop.", err=True)
    # No access log: the links are the judges' passwords.
    config = uvicorn.Config(judging_app(workspace, key), log_level="warning", access_log=False)
    uvicorn.Server(config).run([listener])

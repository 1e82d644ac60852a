"""voirdire collect"""

import socket

import click

from voirdire.cli.listening import PORT, host_option, listen


@click.command("collect")
@click.argument("study")
@click.option("--judge", "judges", multiple=True, help="Make a link for this person. Links that exist stay valid.")
@click.option("--target", type=int, help="Judgments by people on each step. Default: 4, or the last one given.")
@click.option("--port", type=PORT, default=8600)
@host_option
@click.option("--public-url", help="The address in the links, where judges come through a proxy.")
@click.option("--quiet", is_flag=True, help="Do not print the links.")
def collect_command(
    study: str, judges: tuple[str, ...], target: int | None, port: int, host: str, public_url: str | None, quiet: bool
) -> None:
    """Serve blind judging to people, each by a link of their own, and nothing else."""
    import uvicorn

    from voirdire.core.lookup import stored_study_name
    from voirdire.core.store.links import invite, load_collection, note_server
    from voirdire.core.store.workspace import Workspace
    from voirdire.pages.judging.server import judging_app

    workspace, listener = Workspace(), listen(host, port)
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

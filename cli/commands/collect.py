"""voirdire collect"""

from dataclasses import replace

import click
from click.core import ParameterSource

from voirdire.cli.listening import PORT, host_option, listen
from voirdire.cli.output import warn
from voirdire.core.lookup import stored_study_name
from voirdire.core.store.links import Site, handed_out, invite, load_collection, note_server
from voirdire.core.store.studies import load_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.coverage import describe_shortfall, shortfall


@click.command("collect")
@click.argument("study")
@click.option("--judge", "judges", multiple=True, help="Make a link for this person. Links that exist stay valid.")
@click.option("--target", type=int, help="Judgments by people on each item or step. Default: 4, or the last one given.")
@click.option("--port", type=PORT, default=Site.port, help="0 takes any free one.")
@host_option
@click.option("--public-url", help="The address in the links, where judges come through a proxy.")
@click.option("--quiet", is_flag=True, help="Do not print the links.")
def collect_command(
    study: str, judges: tuple[str, ...], target: int | None, port: int, host: str, public_url: str | None, quiet: bool
) -> None:
    """Serve blind judging to people, each by a link of their own, and nothing else.

    Without --port, --host and --public-url, it serves where it did the last time, so that the links stay valid.
    """
    from voirdire.pages.judging.server import serve

    workspace, site = Workspace(), Site(host, port, public_url or "").checked()
    name = stored_study_name(workspace, study)
    earlier = load_collection(workspace, name)
    sources = map(click.get_current_context().get_parameter_source, ("port", "host", "public_url"))
    if all(source is ParameterSource.DEFAULT for source in sources):
        site = earlier.site
    listener = listen(site.host, site.port)
    site = replace(site, port=listener.getsockname()[1])
    invite(workspace, name, judges, target)
    if not (collection := load_collection(workspace, name)).tokens:
        invite(workspace, name, [f"Judge {number + 1}" for number in range(collection.target)])
    key = note_server(workspace, name, site)
    if not quiet:
        _announce(workspace, name, earlier.address)
    if serve(workspace, key, listener, site.public_url):
        click.echo("The study has been deleted, so the collection has ended.", err=True)


def _announce(workspace: Workspace, name: str, earlier_address: str) -> None:
    collection = load_collection(workspace, name)
    for judge, link in collection.links().items():
        click.echo(f"{judge}\t{link}")
    if earlier_address not in ("", collection.address):
        warn([f"The links began with {earlier_address} before. Send the judges their new ones."])
    found = shortfall(load_study(workspace, name), collection.target, collection.tokens, handed_out(workspace, name))
    warn(describe_shortfall(found, collection.target))
    site = collection.site
    click.echo(f"Listening on {site.host}, port {site.port}. Give each judge their own link. Ctrl+C stops.", err=True)

"""voirdire collect"""

from dataclasses import replace

import click
from click.core import ParameterSource

from voirdire.cli.listening import PORT, host_option, listen
from voirdire.cli.output import warn
from voirdire.core.errors import VoirdireError
from voirdire.core.lookup import stored_study_name
from voirdire.core.store.links import Collection, Site, ask_for_labels, handed_out, invite, load_collection, note_server
from voirdire.core.store.studies import load_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.samples import waiting
from voirdire.core.studies.study import Study
from voirdire.core.trees.coverage import describe_shortfall, shortfall


def _labels(study: Study, earlier: Collection, sample: bool | None, criterion: str | None) -> str | None:
    """The name of the criterion whose sample people are to label, if they are."""
    if sample is False or ((earlier.tokens or earlier.labels is not None) and not sample and not criterion):
        return earlier.labels if sample is None else None
    asked = [study.on(label) for label in ([criterion] if criterion else [one.label for one in study.about.criteria])]
    found = next((one.criterion.name for one in asked if waiting(one)), None)
    if found is None and (sample or criterion):
        raise VoirdireError(f"No item of “{study.name}” waits for its truth. Draw some with `voirdire sample`.")
    return found


@click.command("collect")
@click.argument("study")
@click.option("--judge", "judges", multiple=True, help="Make a link for this person. Links that exist stay valid.")
@click.option("--target", type=int, help="Judgments by people on each item or step. Default: 4, or the last one given.")
@click.option(
    "--sample/--no-sample",
    default=None,
    help="People give the sample's truths, in place of judging. Default: as last time; at first, if a sample waits.",
)
@click.option("--criterion", help="Whose sample is labelled. Default: the first that has one.")
@click.option("--port", type=PORT, default=Site.port, help="0 takes any free one.")
@host_option
@click.option("--public-url", help="The address in the links, where judges come through a proxy.")
@click.option("--quiet", is_flag=True, help="Do not print the links.")
def collect_command(
    study: str,
    judges: tuple[str, ...],
    target: int | None,
    sample: bool | None,
    criterion: str | None,
    port: int,
    host: str,
    public_url: str | None,
    quiet: bool,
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
    labels = _labels(load_study(workspace, name, words=False), earlier, sample, criterion)
    listener = listen(site.host, site.port)
    site = replace(site, port=listener.getsockname()[1])
    invite(workspace, name, judges, target)
    ask_for_labels(workspace, name, labels)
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
    if collection.labels is None:
        found = shortfall(
            load_study(workspace, name), collection.target, collection.tokens, handed_out(workspace, name)
        )
        warn(describe_shortfall(found, collection.target))
    else:
        click.echo("The links hand out the sample, and each answer becomes its item's truth.", err=True)
    site = collection.site
    click.echo(f"Listening on {site.host}, port {site.port}. Give each judge their own link. Ctrl+C stops.", err=True)

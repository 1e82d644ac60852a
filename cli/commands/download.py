"""voirdire download"""

import click

from voirdire.cli.output import json_option
from voirdire.cli.storing import show_set, show_study
from voirdire.core.datasets import datasets
from voirdire.core.download import download
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.study import Study


@click.command("download")
@click.argument("name", type=click.Choice(list(datasets())))
@click.option("--from", "mirror", metavar="URL_OR_FOLDER", help="A mirror to fetch from.")
@json_option
def download_command(name: str, mirror: str | None, as_json: bool) -> None:
    """Fetch, verify and import a public data set."""
    fetched = download(Workspace(), name, mirror)
    if isinstance(fetched, Study):
        show_study(as_json, "Stored", fetched)
    else:
        show_set(as_json, fetched.questions, fetched.warnings)

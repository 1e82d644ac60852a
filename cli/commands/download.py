"""voirdire download"""

import click

from voirdire.cli.output import json_option
from voirdire.cli.storing import show_reading
from voirdire.core.datasets import datasets
from voirdire.core.download import download
from voirdire.core.formats.contents import Reading
from voirdire.core.store.workspace import Workspace


@click.command("download")
@click.argument("name", type=click.Choice(list(datasets())))
@click.option("--from", "mirror", metavar="URL_OR_FOLDER", help="A mirror to fetch from.")
@json_option
def download_command(name: str, mirror: str | None, as_json: bool) -> None:
    """Fetch, verify and import a public data set."""
    show_reading(as_json, "Stored", Reading(download(Workspace(), name, mirror)))

"""voirdire kind"""

import click

from voirdire.cli.output import json_option, show
from voirdire.core.store.studies import set_judge_kind
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.schema import JUDGE_KINDS
from voirdire.core.words import listing


@click.command("kind")
@click.argument("study")
@click.argument("judges", nargs=-1, required=True)
@click.option("--to", "kind", type=click.Choice(JUDGE_KINDS), required=True, help="What these judges are.")
@json_option
def kind_command(study: str, judges: tuple[str, ...], kind: str, as_json: bool) -> None:
    """Change the kind of JUDGES in a stored STUDY, such as models that were imported as people."""
    set_judge_kind(Workspace(), study, judges, kind)
    show(as_json, {"study": study, "judges": list(judges), "kind": kind}, f"Now of kind {kind}: {listing(judges)}.")

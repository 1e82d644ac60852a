"""voirdire chains"""

import shlex

import click

from voirdire.cli import options as shared
from voirdire.cli.output import json_option, show, warn
from voirdire.core.store.analyses import load_checked, save_analyses
from voirdire.core.store.runs import load_run
from voirdire.core.store.studies import load_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import describe_size


@click.command("chains")
@click.argument("run")
@click.option("--limit", type=shared.AT_LEAST_1, help="Only a sample of so many questions.")
@shared.seed_option
@click.option("--name", help="The study's. Default: from the run's.")
@json_option
def chains_command(run: str, limit: int | None, seed: int, name: str | None, as_json: bool) -> None:
    """Store a run's analyses as chains to be judged. Once they are, compare the checked vote with the others."""
    found = load_run(workspace := Workspace(), run)
    if (checked := load_checked(workspace, found)) and limit is None and name is None:
        warn([checked.warning])
        return show(as_json, checked.to_dict(), checked.conclusion)
    study = load_study(workspace, save_analyses(workspace, found, limit, seed, name))
    text = (
        f"Stored “{study.name}”: {describe_size(study.size)}.\n"
        f"Have it judged, as with: voirdire judge {shlex.quote(study.name)} --model M\n"
        f"Then: voirdire chains {shlex.quote(run)}"
    )
    return show(as_json, {"study": study.name, **study.size}, text)

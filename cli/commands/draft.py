"""voirdire draft"""

from pathlib import Path
from typing import Any

import click

from voirdire.cli.foreground_jobs import work_in_foreground
from voirdire.cli.import_options import ReadsFiles, reading_briefs
from voirdire.cli.output import json_option, warn
from voirdire.cli.storing import name_option
from voirdire.core.formats.briefs import read_briefs
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.store.workspace import Workspace
from voirdire.models.drafting import DEEPEST, REBUTTALS
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.kinds.draft import DraftJob


@click.command("draft", cls=ReadsFiles)
@click.argument("file", type=Path)
@click.option("--model", required=True, help="The arguer: a chat model here, ENDPOINT:MODEL or batch:NAME.")
@click.option("--rebutter", help="Default: the arguer's model.")
@click.option(
    "--depth",
    "depths",
    type=click.IntRange(0, DEEPEST),
    multiple=True,
    default=[2],
    help="Repeat it for a version at each. 0 is the claim alone.",
)
@click.option(
    "--rebuttals",
    type=click.Choice(list(REBUTTALS)),
    default="quotes",
    help="With both, each tree gets a twin at the greatest depth, whose rebuttals are explained.",
)
@click.option("--budget", type=int, help="Characters a step, half for each side. Default: the study's, or 400.")
@name_option
@reading_briefs
@json_option
def draft_command(file: Path, name: str | None, options: ImportOptions, as_json: bool, **choices: Any) -> None:
    """Have models argue and rebut a tree for each row of FILE: tree, source (the text), claim and, if known, truth."""
    briefs, warnings = read_briefs(source := Source.open(file), options)
    warn(warnings)
    job = DraftJob(name or source.stem, tuple(briefs), **choices)
    job.rehearse(Rehearsal(Workspace()))  # so that a refusal makes no job
    work_in_foreground(job, as_json)

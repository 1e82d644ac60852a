"""voirdire questions"""

from pathlib import Path

import click

from voirdire.cli.import_options import reading_answers
from voirdire.cli.output import json_option, show, warn
from voirdire.cli.storing import append_option, name_option, show_set
from voirdire.core.formats.opinions import opinion_table, read_opinions
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_set_path
from voirdire.core.formats.source import Source
from voirdire.core.store.importing import store_opinions
from voirdire.core.store.question_sets import load_set, save_set
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import listing


@click.group("questions")
def questions_command() -> None:
    """Import question sets, and opinions on them."""


@questions_command.command("import")
@click.argument("file", type=Path)
@name_option
@append_option
@reading_answers
@json_option
def _import_questions(file: Path, name: str | None, append: bool, options: ImportOptions, as_json: bool) -> None:
    """Store a question set from FILE, or from a folder with a file for each split."""
    question_set, warnings = read_set_path(file, name, options)
    stored = save_set(Workspace(), question_set, append=append)
    own = question_set.leak_warnings()
    show_set(as_json, question_set, [warning for warning in warnings if warning not in own] + stored.leak_warnings())


@questions_command.command("opinions")
@click.argument("set_name", metavar="SET")
@click.argument("file", type=Path)
@reading_answers
@json_option
def _import_opinions(set_name: str, file: Path, options: ImportOptions, as_json: bool) -> None:
    """Make collaborators from a table of question, model, answer and analysis."""
    workspace = Workspace()
    table = opinion_table(Source.open(file), options)
    question_set = load_set(workspace, set_name)
    found, warnings = read_opinions(table, question_set, options)
    warnings += store_opinions(workspace, question_set, found)
    warn(warnings)
    opinions = {model: len(own) for model, own in found.items()}
    show(as_json, {"collaborators": opinions, "warnings": warnings}, f"Stored the opinions of: {listing(opinions)}.")

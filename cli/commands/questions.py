"""voirdire questions"""

from pathlib import Path

import click

from voirdire.cli.import_options import ReadsFiles, reading_answers
from voirdire.cli.options import seed_option
from voirdire.cli.output import json_option, show, warn
from voirdire.cli.storing import append_option, name_option, show_reading
from voirdire.core.formats.contents import AnsweredSet, Reading
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.question_tables.opinions import opinion_table, read_opinions
from voirdire.core.formats.reading import open_answered_set
from voirdire.core.lookup import open_set
from voirdire.core.store.importing import store_opinions, store_reading
from voirdire.core.store.question_sets import load_set, save_dealt_set
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import listing


@click.group("questions")
def questions_command() -> None:
    """Import question sets, and opinions on them."""


@questions_command.command("import", cls=ReadsFiles)
@click.argument("file", type=Path)
@name_option
@append_option
@reading_answers
@json_option
def _import_questions(file: Path, name: str | None, append: bool, options: ImportOptions, as_json: bool) -> None:
    """Store a question set from FILE, or from a folder with a file for each split. Logs bring their opinions."""
    reading = Reading(open_answered_set(file, name, options))
    show_reading(as_json, "Stored", reading, store_reading(Workspace(), reading, reading.name, append, options))


@questions_command.command("split")
@click.argument("set_name", metavar="SET")
@seed_option
@json_option
def _split_questions(set_name: str, seed: int, as_json: bool) -> None:
    """Store a copy of SET whose questions are dealt at random into the splits that it lacks."""
    workspace = Workspace()
    show_reading(
        as_json, "Stored", Reading(AnsweredSet(save_dealt_set(workspace, open_set(workspace, set_name), seed)))
    )


@questions_command.command("opinions", cls=ReadsFiles)
@click.argument("set_name", metavar="SET")
@click.argument("file", type=Path)
@reading_answers
@json_option
def _import_opinions(set_name: str, file: Path, options: ImportOptions, as_json: bool) -> None:
    """Add the opinions in FILE, a table of question, model, answer and analysis, to those on SET."""
    workspace = Workspace()
    table = opinion_table(Source.open(file), options)
    question_set = load_set(workspace, set_name)
    found, warnings = read_opinions(table, question_set, options)
    warnings += store_opinions(workspace, question_set, found)
    warn(warnings)
    opinions = {model: len(own) for model, own in found.items()}
    show(as_json, {"collaborators": opinions, "warnings": warnings}, f"Stored the opinions of: {listing(opinions)}.")

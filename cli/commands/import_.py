"""voirdire import"""

from pathlib import Path

import click

from voirdire.cli.import_options import reading_judgments
from voirdire.cli.output import json_option
from voirdire.cli.storing import append_option, name_option, show_study
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_study_file
from voirdire.core.store.studies import save_study, update_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.editing import appended


@click.command("import")
@click.argument("file", type=Path)
@name_option
@append_option
@reading_judgments
@json_option
def import_command(file: Path, name: str | None, append: bool, options: ImportOptions, as_json: bool) -> None:
    """Store a study from a table of judgments, YAML trees, an exported study, or Ought's data.json."""
    study = read_study_file(file, name, options)
    if append:
        update_study(Workspace(), study.name, lambda stored: appended(stored, study))
    else:
        save_study(Workspace(), study)
    show_study(as_json, "Added to" if append else "Stored", study)

"""voirdire export"""

import json
from pathlib import Path

import click

from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.output import json_option, show, warn
from voirdire.cli.storing import to_option
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.writers.export import left_out_of_tables, study_bytes, write_file
from voirdire.core.lookup import is_run, open_study
from voirdire.core.store.runs import load_run
from voirdire.core.store.workspace import Workspace


@click.command("export", cls=ReadsFiles)
@click.argument("study")
@to_option
@reading_judgments
@json_option
def export_command(study: str, path: Path, options: ImportOptions, as_json: bool) -> None:
    """Write STUDY to a file. Only .json keeps tags, plans and retired judgments. A run can be written as .json."""
    workspace = Workspace()
    if is_run(workspace, study):
        if path.suffix.lower() != ".json":
            raise VoirdireError("A run is exported as .json. For a table of its answers, use `voirdire predictions`.")
        write_file(path, json.dumps(load_run(workspace, study).to_dict()).encode())
    else:
        found = open_study(workspace, study, options)
        write_file(path, study_bytes(found, path.suffix))
        warn([left_out_of_tables(found)] if path.suffix.lower() != ".json" else [])
    show(as_json, {"file": str(path)}, f"Wrote {path}")

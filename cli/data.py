"""download, import, export, simulate and questions."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from voirdire.cli import options as shared
from voirdire.cli.output import json_option, show, warn
from voirdire.core.download import DATASETS, download
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.export import study_bytes, write_file
from voirdire.core.formats.opinions import opinion_table, read_opinions
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_set_path, read_study_file
from voirdire.core.formats.source import Source
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.sources import is_run, open_study
from voirdire.core.store.collaborators import save_collaborators
from voirdire.core.store.question_sets import load_set, save_set
from voirdire.core.store.runs import load_run
from voirdire.core.store.studies import save_study, update_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.editing import appended
from voirdire.core.trees.simulation import simulate
from voirdire.core.trees.study import Study
from voirdire.core.words import counts, listing

_name_option = click.option("--name", help="Default: from the file's name.")
_append_option = click.option("--append", is_flag=True, help="Add to what is stored under that name.")
_to_option = click.option("--to", "path", type=Path, required=True, help="A .csv, .xlsx or .json file.")


def _show_sizes(as_json: bool, done: str, name: str, sizes: dict[str, int], warnings: list[str]) -> None:
    warn(warnings)
    show(as_json, {"name": name, **sizes, "warnings": warnings}, f"{done} “{name}”: {counts(sizes)}.")


def _show_study(as_json: bool, done: str, study: Study) -> None:
    _show_sizes(as_json, done, study.name, study.size, study.about.warnings)


def _show_set(as_json: bool, question_set: QuestionSet, warnings: list[str]) -> None:
    sizes = {"questions": len(question_set.questions), "candidates": question_set.candidates}
    _show_sizes(as_json, "Stored", question_set.name, sizes, warnings)


@click.command("download")
@click.argument("name", type=click.Choice(list(DATASETS)))
@click.option("--from", "mirror", metavar="URL_OR_FOLDER", help="A mirror to fetch from.")
@json_option
def download_command(name: str, mirror: str | None, as_json: bool) -> None:
    """Fetch, verify and import a public data set."""
    fetched = download(Workspace(), name, mirror)
    if isinstance(fetched, Study):
        _show_study(as_json, "Stored", fetched)
    else:
        _show_set(as_json, fetched, fetched.leak_warnings())


@click.command("import")
@click.argument("file", type=Path)
@_name_option
@_append_option
@shared.reading_judgments
@json_option
def import_command(file: Path, name: str | None, append: bool, options: ImportOptions, as_json: bool) -> None:
    """Store a study from a table of judgments, YAML trees, an exported study, or Ought's data.json."""
    study = read_study_file(file, name, options)
    if append:
        update_study(Workspace(), study.name, lambda stored: appended(stored, study))
    else:
        save_study(Workspace(), study)
    _show_study(as_json, "Added to" if append else "Stored", study)


@click.command("export")
@click.argument("study")
@_to_option
@shared.reading_judgments
@json_option
def export_command(study: str, path: Path, options: ImportOptions, as_json: bool) -> None:
    """Write STUDY to a file. Only .json keeps tags, plans and retired judgments. A run can be written as .json."""
    workspace = Workspace()
    if is_run(workspace, study):
        if path.suffix.lower() != ".json":
            raise VoirdireError("A run is exported as .json. For a table of its answers, use `voirdire predictions`.")
        write_file(path, json.dumps(load_run(workspace, study).to_dict()).encode())
    else:
        write_file(path, study_bytes(open_study(workspace, study, options), path.suffix))
    show(as_json, {"file": str(path)}, f"Wrote {path}")


@click.command("simulate")
@click.option("--trees", default=60)
@click.option("--steps", default=4, help="In each tree.")
@click.option("--judges", default=7, help="Each rates every step.")
@click.option("--bias", default=0.5, help="The SD of the judges' biases, in log-odds.")
@click.option("--noise", default=1.1, help="The SD of a judgment's noise, in log-odds.")
@shared.seed_option
@_to_option
@json_option
def simulate_command(path: Path, as_json: bool, **recipe: Any) -> None:
    """Write a simulated study with known truth."""
    study = replace(simulate(**recipe), name=path.stem)
    write_file(path, study_bytes(study, path.suffix))
    _show_study(as_json, "Simulated", study)


@click.group("questions")
def questions_command() -> None:
    """Import question sets, and opinions on them."""


@questions_command.command("import")
@click.argument("file", type=Path)
@_name_option
@_append_option
@shared.reading_answers
@json_option
def _import_questions(file: Path, name: str | None, append: bool, options: ImportOptions, as_json: bool) -> None:
    """Store a question set from FILE, or from a folder with a file for each split."""
    question_set, warnings = read_set_path(file, name, options)
    stored = save_set(Workspace(), question_set, append=append)
    own = question_set.leak_warnings()
    _show_set(as_json, question_set, [warning for warning in warnings if warning not in own] + stored.leak_warnings())


@questions_command.command("opinions")
@click.argument("set_name", metavar="SET")
@click.argument("file", type=Path)
@shared.reading_answers
@json_option
def _import_opinions(set_name: str, file: Path, options: ImportOptions, as_json: bool) -> None:
    """Make collaborators from a table of question, model, answer and analysis."""
    workspace = Workspace()
    table = opinion_table(Source.open(file), options)
    collaborators, warnings = read_opinions(table, load_set(workspace, set_name), options)
    save_collaborators(workspace, *collaborators)
    warn(warnings)
    opinions = {collaborator.name: len(collaborator.opinions) for collaborator in collaborators}
    show(as_json, {"collaborators": opinions, "warnings": warnings}, f"New collaborators: {listing(opinions)}.")

"""voirdire sample"""

import shlex
from pathlib import Path

import click

from voirdire.cli import options as shared
from voirdire.cli.output import json_option, show, warn
from voirdire.cli.storing import rubric_option
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.rubric_file import read_rubric
from voirdire.core.formats.writers.export import csv_bytes, write_file
from voirdire.core.formats.writers.xlsx import xlsx_bytes
from voirdire.core.judgments.sampling import STRATEGIES
from voirdire.core.lookup import stored_study_name
from voirdire.core.store.checking import draw_sample, save_rubric
from voirdire.core.store.studies import load_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.samples import sheet, waiting
from voirdire.core.words import count

_WRITERS = {".csv": csv_bytes, ".xlsx": xlsx_bytes}


@click.command("sample")
@click.argument("study")
@click.option("--size", type=click.IntRange(min=0), required=True, help="0 draws none, and writes those that wait.")
@click.option("--strategy", type=click.Choice(list(STRATEGIES)), default="uniform")
@shared.seed_option
@click.option("--to", "path", type=Path, required=True, help="The sheet: a .csv or .xlsx file.")
@shared.criterion_option
@rubric_option
@json_option
def sample_command(
    study: str,
    size: int,
    strategy: str,
    seed: int,
    path: Path,
    criterion: str | None,
    rubric: str | None,
    as_json: bool,
) -> None:
    """Draw unchecked items for people to label, and store their chances. A file is imported first."""
    if path.suffix.lower() not in _WRITERS or not path.parent.is_dir():
        raise VoirdireError(f"The sheet is a .csv or .xlsx file in a folder that exists, and {path} is not.")
    if path.exists():
        raise VoirdireError(f"{path} exists, and may hold labels. Give the sheet another name.")
    name = stored_study_name(workspace := Workspace(), study)
    if rubric:
        criterion = save_rubric(workspace, name, read_rubric(rubric), criterion)
    items, notes = draw_sample(workspace, name, size, strategy, seed, criterion) if size else (None, [])
    whole = load_study(workspace, name, words=False)
    due = waiting(drawn := whole.on(criterion))
    items = due if items is None else items
    write_file(path, _WRITERS[path.suffix.lower()](sheet(drawn, items)))
    warn([*notes, f"{len(due) - len(items):,} of an earlier draw still wait; --size 0 writes all." * (due != items)])
    warn([f"This is the criterion “{drawn.criterion.label}”." * (len(whole.about.criteria) > 1 and not criterion)])
    text = (
        f"Wrote {count(len(items), drawn.noun)} to {path}. Fill in the truths from the top, and then run:\n"
        f"voirdire import {shlex.quote(str(path))} --append --name {shlex.quote(name)}"
    )
    show(as_json, {"study": name, "criterion": drawn.criterion.name, "items": len(items), "file": str(path)}, text)

"""What the commands that store or write data share."""

from pathlib import Path

import click

from voirdire.cli.output import show, warn
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.trees.study import Study
from voirdire.core.words import counts

name_option = click.option("--name", help="Default: from the file's name.")
append_option = click.option("--append", is_flag=True, help="Add to what is stored under that name.")
to_option = click.option("--to", "path", type=Path, required=True, help="A .csv, .xlsx or .json file.")


def _show_sizes(as_json: bool, done: str, name: str, sizes: dict[str, int], warnings: list[str]) -> None:
    warn(warnings)
    show(as_json, {"name": name, **sizes, "warnings": warnings}, f"{done} “{name}”: {counts(sizes)}.")


def show_study(as_json: bool, done: str, study: Study) -> None:
    _show_sizes(as_json, done, study.name, study.size, study.about.warnings)


def show_set(as_json: bool, question_set: QuestionSet, warnings: list[str]) -> None:
    sizes = {"questions": len(question_set.questions), "candidates": question_set.candidates}
    _show_sizes(as_json, "Stored", question_set.name, sizes, warnings)

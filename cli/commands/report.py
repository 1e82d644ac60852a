"""voirdire report"""

from pathlib import Path

import click

from voirdire.cli import options as shared
from voirdire.cli.cohorts import cohort_of, evaluate_and_advise
from voirdire.cli.import_options import ReadsFiles, import_words, reading_judgments
from voirdire.cli.output import json_option, show
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.writers.export import write_file
from voirdire.core.lookup import is_run, open_study
from voirdire.core.store.analyses import load_checked
from voirdire.core.store.runs import load_run
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.cohort import Selection
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.search import Objective


@click.command("report", cls=ReadsFiles)
@click.argument("reference", metavar="STUDY_OR_RUN")
@click.option("--to", "path", type=Path, required=True, metavar="FILE.html")
@shared.with_setting
@shared.with_objective
@shared.selecting_with_rule
@shared.seed_option
@click.option("--math", is_flag=True, help="Typeset the TeX in claims and explanations.")
@reading_judgments
@json_option
def report_command(
    reference: str,
    path: Path,
    setting: Setting,
    objective: Objective,
    selection: Selection,
    seed: int,
    math: bool,
    options: ImportOptions,
    as_json: bool,
) -> None:
    """Write one HTML file that opens offline."""
    from voirdire.core.report.documents import choices_report, run_report, study_report

    if path.suffix.lower() not in (".html", ".htm"):
        raise VoirdireError(f"A report is an .html file, and “{path.name}” is not.")
    workspace, named = Workspace(), [reference, *import_words(options)]
    if is_run(workspace, reference):
        run = load_run(workspace, reference)
        report = run_report(run.narrowed(selection.where), load_checked(workspace, run))
    elif not (study := open_study(workspace, reference, options)).on(selection.criterion).scale.is_ordered:
        report = choices_report(study, selection, named)
    else:
        cohort = cohort_of(study, selection)
        evaluate_and_advise(cohort, setting)
        report = study_report(cohort, setting, objective, seed, named, math=math)
    write_file(path, report)
    show(as_json, {"file": str(path)}, f"Wrote {path}")

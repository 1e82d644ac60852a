"""evaluate, fit and report."""

from pathlib import Path

import click

from voirdire.cli import options as shared
from voirdire.cli.output import json_option, show, warn
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.export import write_file
from voirdire.core.formats.options import ImportOptions
from voirdire.core.sources import is_run, open_study
from voirdire.core.store.runs import load_run
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.engine import Setting, evaluate
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.search import Objective
from voirdire.core.words import decimal


def _cohort(reference: str, options: ImportOptions, selection: Selection) -> Cohort:
    study = open_study(Workspace(), reference, options)
    cohort = select_cohort(study, selection)
    warn([*study.about.warnings, cohort.describe_left_out()])
    return cohort.require_trees()


def _heading(cohort: Cohort) -> str:
    label = f" ({cohort.study.provenance})" if cohort.study.provenance else ""
    return f"{cohort.study.name}{label}, depth {cohort.depth}: {cohort.describe()}"


def _scope(cohort: Cohort) -> dict[str, object]:
    return {"depth": cohort.depth, "left_out": list(cohort.left_out), "provenance": cohort.study.provenance}


@click.command("evaluate")
@click.argument("study")
@shared.with_setting
@shared.selecting
@shared.reading_judgments
@json_option
def evaluate_command(study: str, setting: Setting, selection: Selection, options: ImportOptions, as_json: bool) -> None:
    """Score STUDY, a stored name or a file, at one setting."""
    cohort = _cohort(study, options, selection)
    evaluation = evaluate(cohort, setting)
    counts = evaluation.counts
    metrics = ", ".join(f"{name} {decimal(value)}" for name, value in counts.metrics().items())
    matrix = f"TP {counts.tp}, FP {counts.fp}, FN {counts.fn}, TN {counts.tn}"
    show(as_json, {**evaluation.to_dict(), **_scope(cohort)}, f"{_heading(cohort)}\nAt {setting}: {matrix}\n{metrics}")


@click.command("fit")
@click.argument("study")
@shared.with_objective
@shared.selecting
@click.option("--repeats", type=shared.AT_LEAST_1, help="Of 5-fold cross-validation. Default: 200; 20 above 400 trees.")
@click.option("--permutations", type=shared.AT_LEAST_1, help="Default: 10,000; 199 above 400 trees.")
@shared.seed_option
@shared.reading_judgments
@json_option
def fit_command(
    study: str, objective: Objective, selection: Selection, options: ImportOptions, as_json: bool, **effort: int
) -> None:
    """Find the best setting, and what survives on held-out trees."""
    cohort = _cohort(study, options, selection)
    fitted = fit(cohort, objective, **effort)
    table = fitted.to_frame().to_string(index=False, float_format="%.2f", na_rep="undefined")
    best = f"{str(objective).capitalize()}: {fitted.setting or 'no setting'} ({fitted.tied.sum()} tied)"
    show(as_json, {**fitted.to_dict(), **_scope(cohort)}, f"{_heading(cohort)}\n{best}\n{table}\n{fitted.conclusion}")


@click.command("report")
@click.argument("reference", metavar="STUDY_OR_RUN")
@click.option("--to", "path", type=Path, required=True, metavar="FILE.html")
@shared.with_setting
@shared.with_objective
@shared.selecting
@shared.seed_option
@shared.reading_judgments
@json_option
def report_command(
    reference: str,
    path: Path,
    setting: Setting,
    objective: Objective,
    selection: Selection,
    seed: int,
    options: ImportOptions,
    as_json: bool,
) -> None:
    """Write one HTML file that opens offline."""
    from voirdire.core.report.documents import run_report, study_report

    if path.suffix.lower() not in (".html", ".htm"):
        raise VoirdireError(f"A report is an .html file, and “{path.name}” is not.")
    workspace = Workspace()
    if is_run(workspace, reference):
        report = run_report(load_run(workspace, reference))
    else:
        named = [reference, *shared.import_words(options)]
        report = study_report(_cohort(reference, options, selection), setting, objective, seed, named)
    write_file(path, report)
    show(as_json, {"file": str(path)}, f"Wrote {path}")

"""The cohort that a command analyses, how its output names it, and what to try where the defaults show little."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import click

from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.options import Decorator, selecting_with_rule, together
from voirdire.cli.output import json_option, show, warn
from voirdire.core.formats.options import ImportOptions
from voirdire.core.lookup import open_study
from voirdire.core.report.analyses import Analysis
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.engine import Evaluation, Setting, describe_setting, evaluate
from voirdire.core.trees.rules import Rule
from voirdire.core.trees.thresholds import opening_setting
from voirdire.core.words import count, decimal, listing


def _fuller_cohort(cohort: Cohort, asked: Selection) -> str:
    """Where a default leaves under half of the trees that another choice would cover, a sentence that names it."""
    study, covered = cohort.study, len(cohort.trees)
    if 2 * covered >= len(study.trees):
        return ""
    choices = {f"--depth {d}": replace(asked, depth=d) for d in reversed(study.depths) if asked.depth is None}
    if asked.min_judgments is None:
        choices["--min-judgments 1"] = replace(asked, min_judgments=1)
    if asked.panel is None:
        choices["--panel both"] = replace(asked, panel="both")
    for flag, selection in choices.items():
        if (more := len(select_cohort(study, selection).trees)) > 2 * covered:
            share = f"{covered:,} of {count(len(study.trees), study.noun)}"
            return f"The defaults cover {share}. Try {flag}, which covers {more:,}."
    return ""


def cohort_of(study: Study, selection: Selection) -> Cohort:
    """The `selection` from `study`, with warnings of what it leaves out."""
    cohort, others = select_cohort(study, selection), [one.label for one in study.about.criteria[1:]]
    warn(study.about.warnings)
    if others and not selection.criterion:
        warn([f"This is the criterion “{study.criterion.label}”. With --criterion, choose {listing(others)}."])
    if cohort.study.scale.is_ordered and len(cohort.study.judgments):
        warn([*cohort.cautions, _fuller_cohort(cohort, selection)])
    return cohort.require_trees()


def evaluate_and_advise(cohort: Cohort, setting: Setting) -> Evaluation:
    """The verdicts on `cohort` at `setting`, with a warning where it accepts nothing."""
    evaluation, noun = evaluate(cohort, setting), cohort.study.noun
    if not evaluation.accepted.any():
        other = opening_setting(cohort)
        flags = f"--percentile {other.percentile} " * Rule.of(cohort).step.uses_percentile
        accepted = int(evaluate(cohort, other).accepted.sum())
        remedy = (
            f"Try {flags}--threshold {other.threshold}, which accepts {accepted:,}, or search with `voirdire fit`."
            if accepted
            else f"The {noun}s all have the same score, so no threshold tells them apart."
        )
        warn([f"No {noun} is accepted at {describe_setting(cohort, setting)}. {remedy}"])
    return evaluation


def _show(cohort: Cohort, found: Analysis, as_json: bool) -> None:
    study, rule = cohort.study, Rule.of(cohort)
    scope = {"depth": cohort.depth, "left_out": list(cohort.left_out), "provenance": study.provenance}
    scope |= {"criterion": study.criterion.name, "rule": rule.step.name, "tree_rule": rule.tree.name}
    heading = f"{study.title}{f', depth {cohort.depth}' * (len(study.depths) > 1)}: {cohort.describe()}"
    table = found.table.to_string(index=False, float_format=decimal, na_rep="undefined", max_rows=30)
    warn([found.warning])
    show(as_json, {**found.figures, **scope}, "\n".join([heading, found.conclusion, *[table] * bool(len(found.table))]))


def analysis_command(name: str, *own_options: Decorator) -> Callable[[Callable[..., Analysis]], click.Command]:
    """Make the command `name` from a function of a cohort and of the values of `own_options`."""

    def decorate(analyse: Callable[..., Analysis]) -> click.Command:
        def run(study: str, selection: Selection, options: ImportOptions, as_json: bool, **own: Any) -> None:
            cohort = cohort_of(open_study(Workspace(), study, options, words=False), selection)
            _show(cohort, analyse(cohort, **own), as_json)

        flags = together(click.argument("study"), *own_options, selecting_with_rule, reading_judgments, json_option)
        return click.command(name, cls=ReadsFiles, help=analyse.__doc__)(flags(run))

    return decorate

"""The cohort that a command analyses, how its output names it, and what to try where the defaults show little."""

from dataclasses import replace

from voirdire.cli.output import warn
from voirdire.core.formats.options import ImportOptions
from voirdire.core.lookup import open_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Cohort, Selection, require_credences, select_cohort
from voirdire.core.trees.engine import Evaluation, Setting, describe_setting, evaluate
from voirdire.core.trees.rules import Rule
from voirdire.core.trees.thresholds import opening_setting
from voirdire.core.words import count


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
            share = f"{covered:,} of {count(len(study.trees), 'tree')}"
            return f"The defaults cover {share}. Try {flag}, which covers {more:,}."
    return ""


def open_cohort(reference: str, options: ImportOptions, selection: Selection) -> Cohort:
    """The `selection` from a stored study or a file, named by `reference` and read with `options`."""
    return cohort_of(open_study(Workspace(), reference, options, words=False), selection)


def cohort_of(study: Study, selection: Selection) -> Cohort:
    """The `selection` from `study`, with warnings of what it leaves out."""
    require_credences(study.on(selection.criterion))
    cohort = select_cohort(study, selection)
    warn([*study.about.warnings, cohort.describe_left_out(), _fuller_cohort(cohort, selection)])
    return cohort.require_trees()


def evaluate_and_advise(cohort: Cohort, setting: Setting) -> Evaluation:
    """The verdicts on `cohort` at `setting`, with a warning where it accepts nothing."""
    evaluation = evaluate(cohort, setting)
    if not evaluation.accepted.any():
        other = opening_setting(cohort)
        flags = f"--percentile {other.percentile} " * Rule.of(cohort).step.uses_percentile
        accepted = int(evaluate(cohort, other).accepted.sum())
        remedy = (
            f"Try {flags}--threshold {other.threshold}, which accepts {accepted:,}, or search with `voirdire fit`."
            if accepted
            else "The trees all have the same score, so no threshold tells them apart."
        )
        warn([f"No tree is accepted at {describe_setting(cohort, setting)}. {remedy}"])
    return evaluation


def heading(cohort: Cohort) -> str:
    """The first line of a command's text on `cohort`."""
    label = f" ({cohort.study.provenance})" if cohort.study.provenance else ""
    return f"{cohort.study.name}{label}, depth {cohort.depth}: {cohort.describe()}"


def scope(cohort: Cohort) -> dict[str, object]:
    """What a command's JSON says of `cohort`."""
    rule = Rule.of(cohort)
    return {
        "depth": cohort.depth,
        "left_out": list(cohort.left_out),
        "provenance": cohort.study.provenance,
        "rule": rule.step.name,
        "tree_rule": rule.tree.name,
    }

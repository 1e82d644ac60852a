"""The cohort that a command analyses, how its output names it, and what to try where the defaults show little."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import click
from click.core import ParameterSource

from voirdire.cli.import_options import ReadsFiles, reading_judgments
from voirdire.cli.options import Decorator, selecting_with_rule, together, with_asking
from voirdire.cli.output import json_option, show, warn
from voirdire.core.auditing import Audited, open_audited, votes_of
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.findings import describe
from voirdire.core.judgments.votes.sweep import VoteSweep
from voirdire.core.report.analyses import Analysis
from voirdire.core.report.votes import who_is_asked
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.samples import outgrown
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Cohort, Selection, require_judgments, select_cohort
from voirdire.core.trees.engine import Evaluation, Setting, describe_setting, evaluate
from voirdire.core.trees.rules import Rule
from voirdire.core.trees.thresholds import opening_setting
from voirdire.core.words import count, decimal, listing

_OF_VOTES = ("judges", "agreement", "ranked_by", "escalated_to", "prices")
_OF_CREDENCES = ("percentile", "threshold", "rule", "tree_rule", "good", "repeats", "permutations")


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
    cohort = select_cohort(study, selection)
    warn([*study.about.warnings, _other_criteria(study, selection), outgrown(cohort.study)])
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


def show_analysis(heading: str, scope: dict[str, Any], found: Analysis, as_json: bool, *more: Analysis) -> None:
    """Print what was `found`, and `more`, under a `heading`; or `as_json`, with the keys of its `scope`."""
    lines, figures = [heading], dict[str, Any]()
    for part in (found, *more):
        table = part.table.to_string(index=False, float_format=decimal, na_rep="undefined", max_rows=60)
        lines, figures = [*lines, part.conclusion, *[table] * bool(len(part.table))], {**figures, **part.figures}
        warn([part.warning])
    show(as_json, figures | scope, "\n".join(lines))


def describe_cohort(cohort: Cohort) -> tuple[str, dict[str, Any]]:
    study, rule = cohort.study, Rule.of(cohort)
    scope = {"depth": cohort.depth, "left_out": list(cohort.left_out), "provenance": study.provenance}
    scope |= {"criterion": study.criterion.name, "rule": rule.step.name, "tree_rule": rule.tree.name}
    return f"{study.title}{f', depth {cohort.depth}' * (len(study.depths) > 1)}: {cohort.describe()}", scope


def describe_audit(audit: Audit, selection: Selection) -> tuple[str, dict[str, Any]]:
    table = audit.table
    heading = f"{', '.join(filter(None, [table.name, table.criterion]))}: {describe(audit, selection.narrowing)}"
    return heading, {"provenance": table.provenance, "criterion": table.criterion}


def _describe_votes(sweep: VoteSweep, selection: Selection) -> tuple[str, dict[str, Any]]:
    heading, scope = describe_audit(sweep.audit, selection)
    return f"{heading} {who_is_asked(sweep)}", scope


def warn_of(source: Audited, selection: Selection) -> None:
    """Print what a reader of any figure on the `selection` from a `source` has to know."""
    if isinstance(source, Study):
        require_judgments(study := source.on(selection.criterion))
        warn([*source.about.warnings, _other_criteria(source, selection), study.caveat, outgrown(study)])


def _other_criteria(study: Study, selection: Selection) -> str:
    others = listing(one.label for one in study.about.criteria[1:]) * (not selection.criterion)
    return others and f"This is the criterion “{study.criterion.label}”. With --criterion, choose {others}."


def refuse_flags(names: Sequence[str], why: str) -> None:
    context = click.get_current_context()
    if given := [name for name in names if context.get_parameter_source(name) is ParameterSource.COMMANDLINE]:
        flags = [option.opts[0] for option in context.command.params if option.name in given]
        raise VoirdireError(f"{listing(flags)} cannot be used here: {why}.")


def analysis_command(
    name: str, *own_options: Decorator, on_votes: Callable[..., Analysis]
) -> Callable[[Callable[..., Analysis]], click.Command]:
    """Make the command `name` from a function of a cohort and of the values of `own_options`.

    Where the judges chose among categories, `on_votes` takes their sweep in its place.
    """

    def decorate(analyse: Callable[..., Analysis]) -> click.Command:
        def run(study: str, selection: Selection, options: ImportOptions, as_json: bool, **own: Any) -> None:
            asking = own.pop("asking")
            source = open_audited(Workspace(), study, options, words=False, warn=warn)
            if isinstance(source, Study) and source.on(selection.criterion).scale.is_ordered:
                refuse_flags(_OF_VOTES, "the judges gave numbers, and chose no categories")
                cohort = cohort_of(source, selection)
                return show_analysis(*describe_cohort(cohort), analyse(cohort, **own), as_json)
            refuse_flags(_OF_CREDENCES, "the judges chose among categories, so use --judges and --agreement")
            warn_of(source, selection)
            sweep = votes_of(source, selection, seed=own.get("seed", 0), **asking)
            return show_analysis(*_describe_votes(sweep, selection), on_votes(sweep, **own), as_json)

        shared = with_asking, selecting_with_rule, reading_judgments, json_option
        flags = together(click.argument("study"), *own_options, *shared)
        return click.command(name, cls=ReadsFiles, help=analyse.__doc__)(flags(run))

    return decorate

"""What a study's report holds."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from voirdire.core.auditing import as_claims, audit_of
from voirdire.core.judgments.audit import Audit, unless_thin
from voirdire.core.judgments.estimation import estimate
from voirdire.core.judgments.quantities import quantity_of
from voirdire.core.judgments.slices import sliceable
from voirdire.core.judgments.standings import Standings, system_columns
from voirdire.core.judgments.versions import Comparison, successive_versions
from voirdire.core.report import analyses, corrected, versions
from voirdire.core.report.audit import audit_sections, credence_sections
from voirdire.core.report.fragments import Part
from voirdire.core.report.tree_card import tree_html
from voirdire.core.report.tree_tables import metrics_table
from voirdire.core.trees.chains import has_step_truths
from voirdire.core.trees.cohort import Selection
from voirdire.core.trees.conditions import has_conditions
from voirdire.core.trees.drilldown import errors_first
from voirdire.core.trees.engine import Evaluation, Sweep, describe_setting
from voirdire.core.trees.reasons import reason_table
from voirdire.core.trees.search import Objective
from voirdire.core.where import where_texts
from voirdire.core.words import count

_MOST_ERRORS = 40
_MOST_ROWS = 200


def report_command(reference: Sequence[str], selection: Selection, **own: object) -> str:
    """The command that makes a report again, from the study's `reference`, its `selection`, and `own` flags."""
    names = ("criterion", "depth", "min_judgments", "panel", "rule", "tree_rule", "good")
    chosen = {name: value for name in names if (value := getattr(selection, name)) != getattr(Selection, name)}
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in (chosen | own).items()]
    words = ["voirdire", "report", *reference, *flags]
    words += [f"--exclude-judge={judge}" for judge in selection.excluded_judges]
    words += [f"--where={condition}" for condition in where_texts(selection.where)]
    return shlex.join([*words, *["--drop-contaminated"] * selection.drop_contaminated, "--to", "report.html"])


def analysed(analyse: Callable[..., analyses.Analysis], *arguments: Any, **more: Any) -> Callable[[], list[Part]]:
    """What makes a section's parts from the result of `analyse` on these `arguments` and `more`."""

    def parts() -> list[Part]:
        found = analyse(*arguments, **more)
        drawn = [(found.title, found.chart)] if found.chart else []
        shown = [
            f"{found.conclusion} {found.warning}",
            found.table.head(_MOST_ROWS),
            *drawn,
            found.details,
            found.method,
        ]
        return [part for part in shown if len(part)]

    return parts


def corrected_sections(audit: Audit, verdicts: Evaluation | None = None) -> dict[str, Callable[[], Sequence[Part]]]:
    """Those that an `audit` can fill: an estimate, by any `verdicts`; its systems; and each new version of a judge."""
    sections: dict[str, Callable[[], Sequence[Part]]] = {}
    quantity = unless_thin(lambda: verdicts.quantity if verdicts else quantity_of(audit.scoring))

    def estimated() -> list[Part]:
        assert quantity
        found, columns = estimate(quantity), sliceable(quantity.metadata)[:1]
        slices = [part for column in columns for part in analysed(corrected.by_slice, found, column)()]
        return analysed(corrected.estimate, found)() + slices

    def ranked() -> list[Part]:
        found = Standings(audit.scoring)
        return analysed(corrected.ranking, found)() + analysed(corrected.favours, found)()

    if quantity and 0 < quantity.seen.checked.mean() < 1:
        sections["How many are true" if verdicts else f"{quantity.name}, corrected"] = estimated
    if system_columns(audit.table.metadata):
        sections["Systems ranked"] = ranked
    for old, new in successive_versions(audit.table.judges):
        sections[f"{new} against {old}"] = analysed(
            lambda *pair: versions.comparison(Comparison(audit, *pair)), old, new
        )
    return sections


def errors_shown(evaluation: Evaluation) -> list[str]:
    """The trees of `evaluation` that the report writes out."""
    return list(errors_first(evaluation).query("outcome in ('fp', 'fn')")["tree"].head(_MOST_ERRORS))


def _errors(evaluation: Evaluation, swept: Sweep, math: bool) -> list[Part]:
    reasons, shown, counts = reason_table(evaluation), errors_shown(evaluation), evaluation.counts
    return [
        f"{len(shown)} of {count(counts.fp + counts.fn, 'error')}, false positives first."
        if shown
        else "There are none.",
        *([reasons] if len(reasons) else []),
        *(tree_html(evaluation, swept, tree, unfolded=False, math=math) for tree in shown),
    ]


def study_sections(
    evaluation: Evaluation, swept: Sweep, goal: Objective, seed: int, math: bool
) -> dict[str, Callable[[], Sequence[Part]]]:
    """By heading, what makes the parts on `evaluation` and its sweep `swept`; the rest is as in `study_report`."""
    cohort, setting = evaluation.cohort, evaluation.setting
    study, at = cohort.study, describe_setting(cohort, setting)
    audit = audit_of(study, cohort.selection, evaluation.step_threshold)
    floor, has_truth = goal.min_precision or Objective.min_precision, cohort.has_truth.any()
    against_truth: dict[str, Callable[[], Sequence[Part]] | None] = {
        f"At {at}": lambda: [metrics_table(evaluation.counts, study.noun)],
        f"What survives on held-out {study.noun}s": analysed(analyses.best_setting, cohort, goal, seed=seed),
        "What can be guaranteed": analysed(analyses.guarantee, cohort, floor, seed=seed),
        "Rules compared": analysed(analyses.rules, cohort, setting.percentile, seed),
        "Conditions compared": analysed(analyses.conditions, cohort, setting) if has_conditions(study) else None,
    }
    sections = {
        **(against_truth if has_truth else {"Verdicts": lambda: [cohort.missing_truth]}),
        "First errors": analysed(analyses.first_errors, evaluation) if has_step_truths(cohort) else None,
        **corrected_sections(audit, evaluation if as_claims(study, cohort.selection) else None),
        **audit_sections(audit),
        **credence_sections(cohort),
        f"Errors at {at}": partial(_errors, evaluation, swept, math) if has_truth else None,
    }
    return {heading: parts for heading, parts in sections.items() if parts}

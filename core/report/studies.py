"""What a study's report holds."""

import shlex
from collections.abc import Callable, Sequence
from functools import partial

from voirdire.core.auditing import audit_of
from voirdire.core.charts.heatmap import certificate_heatmap, fit_heatmap
from voirdire.core.charts.statistics import chains_chart, rules_chart, share_chart
from voirdire.core.report import tree_tables
from voirdire.core.report.audit import audit_sections, credence_sections
from voirdire.core.report.fragments import Part
from voirdire.core.report.tree_card import tree_html
from voirdire.core.trees.certification import certify
from voirdire.core.trees.chains import Chains, has_step_truths
from voirdire.core.trees.cohort import Cohort, Selection
from voirdire.core.trees.drilldown import errors_first
from voirdire.core.trees.engine import Evaluation, Sweep, describe_setting
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.ranking import compare_depths
from voirdire.core.trees.reasons import reason_table
from voirdire.core.trees.rule_comparison import compare_rules
from voirdire.core.trees.search import Objective
from voirdire.core.where import where_texts
from voirdire.core.words import count

_MOST_ERRORS = 40


def report_command(reference: Sequence[str], selection: Selection, **own: object) -> str:
    """The command that makes a report again, from the study's `reference`, its `selection`, and `own` flags."""
    options = {
        name: getattr(selection, name) for name in ("criterion", "depth", "min_judgments", "panel", "rule", "tree_rule")
    } | own
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value is not None]
    words = ["voirdire", "report", *reference, *flags]
    words += [f"--exclude-judge={judge}" for judge in selection.excluded_judges]
    words += [f"--where={condition}" for condition in where_texts(selection.where)]
    return shlex.join([*words, *["--drop-contaminated"] * selection.drop_contaminated, "--to", "report.html"])


def _held_out(swept: Sweep, goal: Objective, seed: int) -> list[Part]:
    fitted = fit(swept.cohort, goal, seed=seed)
    where = describe_setting(swept.cohort, fitted.setting) if fitted.setting else "nothing"
    found = f"The search for the {goal} found {where}. {fitted.conclusion}"
    return [found, fitted.to_frame(), (fitted.metric.capitalize(), fit_heatmap(swept, fitted))]


def _guarantee(swept: Sweep, goal: Objective, seed: int) -> list[Part]:
    certificate = certify(swept.cohort, goal.min_precision or Objective.min_precision, seed=seed)
    drawn = [("Guaranteed precision", certificate_heatmap(swept, certificate))] if certificate.setting else []
    return [certificate.conclusion, *drawn]


def _share_true(evaluation: Evaluation) -> list[Part]:
    estimate = evaluation.share_true()
    drawn = ("Share of true trees", share_chart(estimate))
    return [f"{estimate.conclusion} {estimate.warning}", tree_tables.share_table(estimate), drawn]


def _first_errors(evaluation: Evaluation) -> list[Part]:
    chains = Chains.of(evaluation)
    drawn = [("Step AUROC", chains_chart(chains))] if chains.panel.step_auroc else []
    return [chains.conclusion, tree_tables.chains_table(chains.judges.head(200)), *drawn]


def _rules(cohort: Cohort, percentile: float, seed: int) -> list[Part]:
    compared = compare_rules(cohort, percentile, seed)
    drawn = ("AUROC by rule", rules_chart(compared))
    return [compared.conclusion, tree_tables.rules_table(compared), drawn]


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
    sections: dict[str, Callable[[], Sequence[Part]] | None] = {
        f"At {at}": lambda: [tree_tables.metrics_table(evaluation.counts)],
        "First errors": partial(_first_errors, evaluation) if has_step_truths(cohort) else None,
        "What survives on held-out trees": partial(_held_out, swept, goal, seed),
        "What can be guaranteed": partial(_guarantee, swept, goal, seed),
        "How many are true": None if cohort.has_truth.all() else partial(_share_true, evaluation),
        "Rules compared": partial(_rules, cohort, setting.percentile, seed),
        "Depths compared": (
            (lambda: [tree_tables.depths_table(compare_depths(cohort, setting))]) if len(study.depths) > 1 else None
        ),
        **audit_sections(audit_of(study, cohort.selection, setting.threshold)),
        **credence_sections(cohort),
        f"Errors at {at}": partial(_errors, evaluation, swept, math) if cohort.has_truth.any() else None,
    }
    return {heading: parts for heading, parts in sections.items() if parts}

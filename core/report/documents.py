"""One self-contained HTML file for a study or for a run."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import asdict
from functools import partial
from typing import Any, TypeAlias

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from voirdire import __version__
from voirdire.core.auditing import audit_of
from voirdire.core.charts.explorer import asset, explorer_data, figure_data
from voirdire.core.charts.heatmap import certificate_heatmap, fit_heatmap
from voirdire.core.charts.statistics import chains_chart, rules_chart, share_chart
from voirdire.core.errors import CannotCompute
from voirdire.core.panels.runs import Run
from voirdire.core.report import tree_tables
from voirdire.core.report.audit import audit_sections, credence_sections
from voirdire.core.report.fragments import CARDS_CSS, render, table_html
from voirdire.core.report.runs import run_facts, run_sections
from voirdire.core.report.tree_card import anchor, tree_html
from voirdire.core.trees.certification import certify
from voirdire.core.trees.chains import Chains, has_step_truths
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.drilldown import errors_first
from voirdire.core.trees.engine import Evaluation, Setting, Sweep, describe_setting, evaluate
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.ranking import compare_depths
from voirdire.core.trees.reasons import reason_table
from voirdire.core.trees.rule_comparison import compare_rules
from voirdire.core.trees.search import Objective
from voirdire.core.trees.thresholds import drawn_sweep, with_threshold
from voirdire.core.where import where_texts
from voirdire.core.words import count

_MOST_ERRORS = 40

# A part is a sentence, a table, HTML, or a chart with its title.
Part: TypeAlias = str | pd.DataFrame | tuple[str, go.Figure]


def _document(title: str, lead: str, sections: dict[str, Callable[[], Sequence[Part]]], **embedded: Any) -> bytes:
    charts: list[dict[str, Any]] = []

    def shown(part: Part) -> str:
        if isinstance(part, tuple):
            charts.append({"title": part[0], "figure": figure_data(part[1])})
            return Markup('<div id="chart-{}" style="max-width:48rem"></div>').format(len(charts) - 1)
        return table_html(part) if isinstance(part, pd.DataFrame) else part

    written = {}
    for heading, parts in sections.items():
        try:
            written[heading] = [shown(part) for part in parts()]
        except CannotCompute as error:
            written[heading] = [str(error)]
    code = {
        "css": asset("charts.css") + CARDS_CSS,
        "script": asset("chart.js") + asset("explorer.js"),
        "plotly": get_plotlyjs(),
    }
    ours = {name: Markup(text) for name, text in code.items()}
    page = render(
        "document.html", title=title, lead=lead, sections=written, embedded={"charts": charts, **embedded}, **ours
    )
    return page.encode()


def _facts(**facts: object) -> pd.DataFrame:
    rows = [(name.replace("_", " ").capitalize(), str(value)) for name, value in facts.items() if value != ""]
    return pd.DataFrame([*rows, ("Voirdire", __version__)], columns=["Setting", "Value"])


def _study_command(cohort: Cohort, setting: Setting, objective: Objective, seed: int, reference: Sequence[str]) -> str:
    selection = cohort.selection
    options = {
        "depth": cohort.depth,
        "min-judgments": selection.min_judgments,
        "panel": selection.panel,
        **asdict(setting),
        "rule": selection.rule,
        "tree-rule": selection.tree_rule,
        "objective": objective.name,
        "min-precision": objective.min_precision,
        "seed": seed,
    }
    words = ["voirdire", "report", *reference, *(f"--{name}={value}" for name, value in options.items())]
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


def _errors(evaluation: Evaluation, swept: Sweep, errors: Sequence[str], math: bool) -> list[Part]:
    reasons, shown = reason_table(evaluation), errors[:_MOST_ERRORS]
    return [
        f"{len(shown)} of {count(len(errors), 'error')}, false positives first." if errors else "There are none.",
        *([reasons] if len(reasons) else []),
        *(tree_html(evaluation, swept, tree, unfolded=False, math=math) for tree in shown),
    ]


def study_report(
    cohort: Cohort,
    setting: Setting,
    objective: Objective | None = None,
    seed: int = 0,
    reference: Sequence[str] = (),
    *,
    math: bool = False,
) -> bytes:
    """The report on a study.

    Args:
        cohort: The trees, and the rule.
        setting: At which verdicts and errors are shown.
        objective: Of the search; its floor is also the precision to guarantee.
        seed: For folds, permutations and the guarantee's split.
        reference: How a command names the study, where that is not just its stored name.
        math: Whether TeX in claims is typeset.
    """
    study, goal, at = cohort.require_trees().study, objective or Objective(), describe_setting(cohort, setting)
    swept, evaluation, note = drawn_sweep(cohort), evaluate(cohort, setting), study.provenance
    errors = errors_first(evaluation).query("outcome in ('fp', 'fn')")["tree"].tolist()
    command = _study_command(cohort, setting, goal, seed, [*(reference or [study.name]), *["--math"] * math])
    sections: dict[str, Callable[[], Sequence[Part]] | None] = {
        "Explore": lambda: [Markup('<div id="explorer"></div>')],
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
        f"Errors at {at}": partial(_errors, evaluation, swept, errors, math) if cohort.has_truth.any() else None,
        "How this was made": lambda: [
            _facts(setting=at, seed=seed, data_fingerprint=study.fingerprint, command=command)
        ],
    }
    explored = with_threshold(swept, setting.threshold)
    return _document(
        f"{study.name} ({note})" if note else study.name,
        f"Depth {cohort.depth}: {cohort.describe()}. {cohort.describe_left_out()} {study.about.credit}",
        {heading: parts for heading, parts in sections.items() if parts},
        explorer=explorer_data(explored, [explored], ("precision", "accuracy")),
        setting={"percentile": round(setting.percentile), "threshold": setting.threshold},
        anchors=[(tree, anchor(tree)) for tree in errors[:_MOST_ERRORS]],
    )


def run_report(run: Run) -> bytes:
    """The report on `run`."""
    sections = {
        **run_sections(run),
        **audit_sections(audit_of(run)),
        "How this was made": lambda: [_facts(**run_facts(run))],
    }
    return _document(run.name, f"{run.title}. {run.credit}", sections)

"""One self-contained HTML file for a study or for a run."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeAlias

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from voirdire import __version__
from voirdire.core.charts.explorer import asset, explorer_data, figure_data
from voirdire.core.charts.heatmap import heatmap
from voirdire.core.charts.methods import methods_chart
from voirdire.core.charts.statistics import calibration_chart, rules_chart
from voirdire.core.errors import CannotCompute
from voirdire.core.panels import comparison
from voirdire.core.panels.runs import Run
from voirdire.core.panels.voting import TIE_RULE
from voirdire.core.report.fragments import CARDS_CSS, render, table_html, tree_html, verdict_html
from voirdire.core.report.tables import members_table, rules_table
from voirdire.core.trees import judges
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.drilldown import errors_first
from voirdire.core.trees.engine import Setting, evaluate, sweep
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.ranking import metric_intervals
from voirdire.core.trees.reasons import reason_table
from voirdire.core.trees.rule_comparison import compare_rules
from voirdire.core.trees.search import Objective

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
        "objective": objective.name,
        "min-precision": objective.min_precision,
        "seed": seed,
    }
    words = ["voirdire", "report", *reference, *(f"--{name}={value}" for name, value in options.items())]
    words += [f"--exclude-judge={judge}" for judge in selection.excluded_judges]
    return shlex.join(
        [*words, *(["--drop-contaminated"] if selection.drop_contaminated else []), "--to", "report.html"]
    )


def study_report(
    cohort: Cohort, setting: Setting, objective: Objective | None = None, seed: int = 0, reference: Sequence[str] = ()
) -> bytes:
    """`reference` is how a command names the study, where that is not just its stored name."""
    study, goal = cohort.require_trees().study, objective or Objective()
    swept, evaluation, note = sweep(cohort), evaluate(cohort, setting), study.provenance
    errors = errors_first(evaluation).query("outcome in ('fp', 'fn')")["tree"]

    def held_out() -> list[Part]:
        fitted = fit(cohort, goal, seed=seed)
        found = f"The search for the {goal} found {fitted.setting or 'nothing'}. {fitted.conclusion}"
        return [found, fitted.to_frame(), ("Precision", heatmap(swept, "precision", fitted.tied))]

    def rules() -> list[Part]:
        compared = compare_rules(cohort, round(setting.percentile), seed)
        return [rules_table(compared), ("AUROC by rule", rules_chart(compared.table, note))]

    def drill_down() -> list[Part]:
        reasons = reason_table(evaluation)
        trees = [tree_html(swept, setting, tree, unfolded=False) for tree in errors.head(_MOST_ERRORS)]
        return [
            f"{len(trees)} of {len(errors):,} errors, false positives first.",
            *([reasons] if len(reasons) else []),
            *trees,
        ]

    command = _study_command(cohort, setting, goal, seed, reference or [study.name])
    sections: dict[str, Callable[[], Sequence[Part]]] = {
        "Explore": lambda: [Markup('<div id="explorer"></div>')],
        f"At {setting}": lambda: [metric_intervals(evaluation.counts)],
        "What survives on held-out trees": held_out,
        "Rules compared": rules,
        "Judges": lambda: [
            judges.alpha_by_depth(cohort).rename(columns=str.capitalize),
            judges.judge_table(cohort).head(200),
        ],
        "Calibration": lambda: [("Judges against the expert", calibration_chart(judges.calibration(cohort), note))],
        f"Errors at {setting}": drill_down,
        "How this was made": lambda: [
            _facts(setting=setting, seed=seed, data_fingerprint=study.fingerprint, command=command)
        ],
    }
    lead = f"Depth {cohort.depth}: {cohort.describe()}. {cohort.describe_left_out()} {study.about.credit}"
    explorer = explorer_data(swept, [swept], ("precision", "accuracy"))
    whole = {name: round(value) for name, value in asdict(setting).items()}
    return _document(f"{study.name} ({note})" if note else study.name, lead, sections, explorer=explorer, setting=whole)


def run_report(run: Run) -> bytes:
    verdicts = run.answers.get("cluedo", run.answers["majority"])
    wrong = [i for i, question in enumerate(run.questions) if question.right and not verdicts[i].is_right(question)]
    sections: dict[str, Callable[[], Sequence[Part]]] = {
        "Does the detective help?": lambda: [
            comparison.does_the_detective_help(run),
            ("Methods compared", methods_chart(run)),
            comparison.score_table(run),
        ],
        "Against the majority vote": lambda: [comparison.paired_table(run, "majority"), TIE_RULE],
        "The panel": lambda: [members_table(run), *run.notes],
        "Stability": lambda: [comparison.stability_table(run)],
        "Errors": lambda: [
            f"{min(len(wrong), _MOST_ERRORS)} of {len(wrong):,} wrong verdicts.",
            *(
                verdict_html(run.questions[i], run.answers, i, run.collaborators, run.detective)
                for i in wrong[:_MOST_ERRORS]
            ),
        ],
        "How this was made": lambda: [
            _facts(
                date=run.created,
                seed="0 for samples and intervals; 0, 1, 2… for shuffles",
                data_fingerprint=run.fingerprint,
                run_command=run.command,
                report_command=shlex.join(["voirdire", "report", run.name, "--to", "report.html"]),
            )
        ],
    }
    return _document(run.name, f"{run.title}. {run.credit}", sections)

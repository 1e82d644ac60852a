"""One self-contained HTML file for a study or for a run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

import pandas as pd
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from voirdire import __version__
from voirdire.core.auditing import audit_of
from voirdire.core.charts.explorer import asset, explorer_data, figure_data, vote_explorer_data
from voirdire.core.checked_runs import CheckedRun
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.audit import unless_thin
from voirdire.core.judgments.findings import describe
from voirdire.core.judgments.votes.sweep import VoteSweep
from voirdire.core.panels.runs import Run
from voirdire.core.report import votes
from voirdire.core.report.audit import audit_sections
from voirdire.core.report.checked import checked_vote
from voirdire.core.report.fragments import CARDS_CSS, Part, render, table_html
from voirdire.core.report.runs import run_facts, run_sections
from voirdire.core.report.studies import analysed, corrected_sections, errors_shown, report_command, study_sections
from voirdire.core.report.tree_card import anchor
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Cohort, Selection, require_judgments
from voirdire.core.trees.engine import Setting, describe_setting, evaluate
from voirdire.core.trees.search import Objective
from voirdire.core.trees.thresholds import drawn_sweep, with_threshold
from voirdire.core.words import count

_USUAL_FLOOR, _MOST_SUSPECTS = 0.9, 20


def _document(title: str, lead: str, sections: Mapping[str, Callable[[], Sequence[Part]]], **embedded: Any) -> bytes:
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
    study, goal, evaluation = cohort.require_trees().study, objective or Objective(), evaluate(cohort, setting)
    flags = {**asdict(setting), "objective": goal.name, "min_precision": goal.min_precision, "seed": seed}
    command = report_command([*(reference or [study.name]), *["--math"] * math], cohort.selection, **flags)
    facts = _facts(
        setting=describe_setting(cohort, setting), seed=seed, data_fingerprint=study.fingerprint, command=command
    )
    swept, depth = drawn_sweep(cohort), f", at depth {cohort.depth}" * (len(study.depths) > 1)
    explored = with_threshold(swept, setting.threshold)
    return _document(
        study.title,
        " ".join([f"{cohort.describe()}{depth}.", *cohort.cautions, study.about.credit]),
        {
            "Explore": lambda: [Markup('<div id="explorer"></div>')],
            **study_sections(evaluation, swept, goal, seed, math),
            "How this was made": lambda: [facts],
        },
        explorer=explorer_data(explored, [explored], ("precision", "accuracy")),
        setting={"percentile": round(setting.percentile), "threshold": setting.threshold},
        anchors=[(tree, anchor(tree)) for tree in errors_shown(evaluation)],
    )


def choices_report(study: Study, selection: Selection, reference: Sequence[str] = ()) -> bytes:
    """The audit of the `selection` from a `study` of categories. `reference` is as in `study_report`."""
    command = report_command(reference or [study.name], selection)
    require_judgments(study := study.on(selection.criterion))
    facts = _facts(data_fingerprint=study.fingerprint, command=command)
    audit = audit_of(study, selection)
    lead = " ".join(filter(None, [describe(audit, selection.narrowing), study.caveat, study.about.credit]))
    sections = {**corrected_sections(audit), **audit_sections(audit)}
    if not (swept := unless_thin(lambda: VoteSweep(audit))):
        return _document(study.title, lead, {**sections, "How this was made": lambda: [facts]})
    sections["How many must agree?"] = lambda: [votes.who_is_asked(swept), Markup('<div id="explorer"></div>')]
    if swept.known.any():
        sections["What can be guaranteed"] = analysed(votes.guarantee, swept, _USUAL_FLOOR)
    if len(audit.suspects):
        found = f"The panel contradicts the key on {count(len(audit.suspects), audit.table.noun)}. The most suspect:"
        sections["Suspect truths"] = lambda: [found, votes.suspects_table(swept, _MOST_SUSPECTS)]
    sections["How this was made"] = lambda: [facts]
    explorer = {"explorer": vote_explorer_data(swept), "setting": vars(swept.setting()), "anchors": []}
    return _document(study.title, lead, sections, **explorer)


def run_report(run: Run, checked: CheckedRun | None = None) -> bytes:
    """The report on `run`, and on its analyses where they were `checked`."""
    sections = {
        **run_sections(run),
        **({"Analyses judged step by step": analysed(checked_vote, checked)} if checked and not run.where else {}),
        **audit_sections(audit_of(run)),
        "How this was made": lambda: [_facts(**run_facts(run))],
    }
    return _document(run.name, f"{run.title}. {run.credit}", sections)

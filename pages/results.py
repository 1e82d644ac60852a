"""Results: the methods compared, and the paper's side questions."""

from functools import partial

import streamlit as st

from voirdire.core.charts.methods import methods_chart
from voirdire.core.formats.export import csv_bytes
from voirdire.core.panels import comparison
from voirdire.core.panels.runs import Run, method_label
from voirdire.core.panels.scores import SCORES
from voirdire.core.panels.voting import TIE_RULE
from voirdire.core.report.documents import run_report
from voirdire.core.report.tables import members_table
from voirdire.pages.parts import url
from voirdire.pages.parts.components import chart
from voirdire.pages.parts.model_forms import describe_run, pick_run
from voirdire.pages.parts.selection import controls_row
from voirdire.pages.parts.tables import download, table
from voirdire.pages.parts.text import explaining_errors, muted, notice
from voirdire.pages.tabs.results import experiments


def _scores(run: Run, score: str) -> None:
    notice(comparison.does_the_detective_help(run))
    chart("Methods compared", methods_chart(run, score))
    muted("The dotted line is the majority vote. Intervals resample whole questions.")
    table(comparison.score_table(run), "methods", run.title)
    st.subheader("On the same questions")
    rivals = [name for name in ("majority", "best_collaborator", "no_reading") if name in run.answers]
    against = st.selectbox("Each method minus", rivals, format_func=method_label, width=220)
    table(comparison.paired_table(run, against), "paired-differences", run.title)


@explaining_errors()
def _methods() -> None:
    with controls_row():
        run = pick_run()
        score = url.select("Chart", "score", list(SCORES), format_func=lambda key: SCORES[key][0], width=190)
        st.space("stretch")
        download("Report", f"{run.name}.html", lambda: run_report(run))
        with st.popover("SemEval predictions"):
            methods = list(run.answers)
            method = st.selectbox(
                "Method", methods, methods.index("cluedo" if run.detective else "majority"), method_label
            )
            download("Predictions", f"{run.name}-{method}.csv", lambda: csv_bytes(comparison.predictions(run, method)))
    describe_run(run)
    with explaining_errors():
        _scores(run, score)
    st.subheader("The panel")
    table(members_table(run), "panel")
    for note in (*run.notes, TIE_RULE, run.credit):
        muted(note)
    st.code(run.command, None, wrap_lines=True)


def show() -> None:
    st.title("Does the detective help?")
    url.tabs(
        {
            "Methods": _methods,
            "Multiple or single choice": partial(experiments.show, "prompting"),
            "With or without analysis": partial(experiments.show, "analysis"),
            "Stability": experiments.stability,
        }
    )

"""A run's methods compared."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from voirdire.core.charts.methods import methods_chart
from voirdire.core.checked_runs import CheckedRun
from voirdire.core.formats.writers.export import csv_bytes
from voirdire.core.panels.comparison import final_method, slice_columns
from voirdire.core.panels.predictions import predictions
from voirdire.core.panels.runs import Run
from voirdire.core.panels.scores import SCORES
from voirdire.core.panels.voting import TIE_RULE
from voirdire.core.report import findings, tables
from voirdire.core.report.checked import checked_vote
from voirdire.core.report.documents import run_report
from voirdire.models.panel import PROMPT_FILES
from voirdire.models.running import spec_of
from voirdire.pages.parts.analysis import show_analysis
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import download, table
from voirdire.pages.parts.frame import navigation, url
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
from voirdire.pages.parts.work.checking import checked, offer_chains
from voirdire.pages.parts.work.run_forms import describe_run, narrow, pick_run


def _offer_predictions(run: Run) -> None:
    with st.popover("Predictions", icon=":material/download:", disabled=bool(run.server_failures)), explaining_errors():
        methods = list(run.answers)
        default = methods.index(final_method(run))
        method = st.selectbox("Method", methods, default, run.label, **kept("predicted-method", run.name))
        about = "SemEval entrants' files call it “baseline”."
        column = st.text_input("Label column", "label", help=about, **kept("label-column"))
        if not run.server_failures:
            frame = remembered(predictions, run, method, column)
            muted(f"A row a candidate, as SemEval wants it. {remembered(findings.prediction_coverage, run, method)}")
            download("Download", f"{run.name}-{method}.csv", lambda: csv_bytes(frame))


@explaining_errors()
def _scores(run: Run, score: str, checked_part: Callable[[], None]) -> None:
    figure = remembered(methods_chart, run, score)
    notice(remembered(findings.does_the_detective_help, run))
    chart("Methods compared", figure)
    muted(f"The dotted line is the majority vote. {findings.how_it_was_fitted(run)}")
    _warn(run)
    table(remembered(tables.score_table, run), "methods", run.title)
    _by_slice(run)
    checked_part()
    st.subheader("Question by question")
    rivals = [name for name in ("majority", "best_collaborator", "no_reading") if name in run.answers]
    against = url.select("Each method minus", "against", rivals, format_func=run.label, width=220)
    table(remembered(tables.paired_table, run, against), "paired-differences", run.title)
    muted(f"“Beats” needs a paired 95% interval above zero; for collaborators, against each of them. {TIE_RULE}")
    st.subheader("Can their confidence be believed?")
    table(remembered(tables.confidence_table, run), "confidence", run.title)


def _checked_vote(whole: Run, found: CheckedRun | None) -> None:
    st.subheader("Does judging the analyses step by step help?")
    if found and found.verdicts:
        with explaining_errors():
            show_analysis({}, remembered(checked_vote, found), "checked-vote", found.study.provenance)
        navigation.link("explore", "Drag the sliders on these chains", study=found.study.name)
    else:
        muted("Once every step of its analyses is judged, each opinion has a weakest link, which can weigh its vote.")
    offer_chains(whole, found)


def _by_slice(run: Run) -> None:
    if columns := remembered(slice_columns, run):
        st.subheader("Where does the detective gain?")
        column = url.select("By", "by", columns, width=220) if len(columns) > 1 else columns[0]
        notice(remembered(findings.where_it_gains, run, column))
        table(remembered(tables.slice_table, run, column), "by-slice", run.title)


def _warn(run: Run) -> None:
    for caution in remembered(findings.cautions, run):
        notice(caution, "warning")


def _how_it_was_made(run: Run) -> None:
    st.subheader("The panel")
    table(tables.members_table(run), "panel")
    navigation.link("judges", "Audit its members, and see where they fail", source="run", run=run.reference)
    if run.credit:
        muted(run.credit)
    st.code(run.command, None, wrap_lines=True)
    with controls_row():
        for name, text in spec_of(run).edited_prompts.items():
            if (file := PROMPT_FILES[name][1]) in run.command.split():
                download(file, file, partial(str.encode, text))


@explaining_errors()
def show() -> None:
    with controls_row():
        run = narrow(whole := pick_run())
        score = url.select("Chart", "score", list(SCORES), format_func=lambda key: SCORES[key][0], width=190)
        st.space("stretch")
        found = checked(whole)
        download("Report", f"{run.name}.html", lambda: run_report(run, found))
        _offer_predictions(run)
    describe_run(run)
    if run.server_failures:
        table(tables.failures_table(run), "failures", run.title)
    else:
        _scores(run, score, partial(_checked_vote, whole, found))
    _how_it_was_made(run)

"""Judges: agreement, bias, calibration, and people against models."""

from functools import partial

import streamlit as st

from voirdire.core.charts.statistics import bias_chart, calibration_chart
from voirdire.core.errors import CannotCompute
from voirdire.core.report.glossary import GLOSSARY
from voirdire.core.trees import judges
from voirdire.core.words import count
from voirdire.pages.parts import navigation, url
from voirdire.pages.parts.components import chart
from voirdire.pages.parts.selection import View, select_view
from voirdire.pages.parts.stored import remembered
from voirdire.pages.parts.tables import table
from voirdire.pages.parts.text import explaining_errors, muted


def _overview(view: View) -> None:
    cohort, note = view.cohort, view.study.provenance
    each = remembered(judges.judge_table, cohort)
    agreement, bias, calibration = st.columns([1, 3, 3], gap="medium")
    with agreement:
        for row in remembered(judges.alpha_by_depth, cohort).itertuples():
            about = f"{GLOSSARY['Alpha']} On {count(row.trees, 'tree')}."
            st.metric(f"Alpha, depth {row.depth}", "undefined" if row.note else f"{row.alpha:.3f}", help=about)
            if row.note:
                muted(row.note)
    with bias, explaining_errors():
        if not {"Bias", "Spread"} <= set(each):
            raise CannotCompute("Bias and spread need judges who share steps, and who each judged more than one.")
        chart("Bias and spread", bias_chart(each.dropna(subset=["Bias", "Spread"]), note))
    with calibration, explaining_errors():
        plot = st.container()
        judge = st.selectbox(
            "Calibration of", each["Judge"], None, placeholder="All judges", label_visibility="collapsed"
        )
        with plot:
            chart("Calibration", calibration_chart(remembered(judges.calibration, cohort, judge), note))
    table(each, "judges", note)


@explaining_errors()
def _disputed(view: View) -> None:
    steps = remembered(judges.most_disputed, view.cohort)
    if tree := st.selectbox(
        "Open a tree", steps["Tree"].unique(), None, placeholder="Read what its judges said", width=320
    ):
        navigation.go_to("errors", **view.parameters, tree=tree)
    table(steps, "disputed-steps", view.study.provenance)


@explaining_errors()
def _without_one(view: View) -> None:
    muted(
        f"The same trees at {view.setting}, without each of the {judges.MOST_JUDGES_LEFT_OUT} busiest judges at most."
    )
    table(remembered(judges.without_each_judge, view.cohort, view.setting), "without-one-judge", view.study.provenance)


@explaining_errors()
def _people_and_models(view: View) -> None:
    panels = remembered(judges.people_and_models, view.cohort, view.setting)
    muted(f"Each panel on the same trees, at {view.setting}. The models' judgments are model-labelled.")
    table(panels, "people-and-models", view.study.provenance or "partly model-labelled")


def show() -> None:
    st.title("Who are the judges, and do they agree?")
    view = select_view()
    tabs = {
        "Overview": _overview,
        "Disputed steps": _disputed,
        "Without one judge": _without_one,
        "People and models": _people_and_models,
    }
    url.tabs({label: partial(tab, view) for label, tab in tabs.items()})

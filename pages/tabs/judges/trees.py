"""The tabs that only claim trees have: disputed steps, and the verdicts without one judge."""

import streamlit as st

from voirdire.core.report import audit_tables as tables
from voirdire.core.trees import judges
from voirdire.core.trees.engine import describe_setting
from voirdire.pages.parts.controls.selection import View
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import navigation
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted


@explaining_errors()
def disputed_steps(view: View) -> None:
    """The steps of this `view` on which credences lie furthest apart."""
    steps = remembered(judges.most_disputed, view.cohort)
    trees = steps["tree"].unique()
    if tree := st.selectbox(
        f"Open one {view.study.noun}", trees, None, placeholder="Read what its judges said", width=320
    ):
        navigation.go_to("errors", **view.parameters, tree=tree)
    table(tables.disputed_table(steps), "disputed-steps", view.study.provenance)


@explaining_errors()
def without_one_judge(view: View) -> None:
    """The verdicts of this `view` without each judge in turn."""
    verdicts = remembered(judges.without_each_judge, view.cohort, view.setting)
    most = judges.MOST_JUDGES_LEFT_OUT
    whom = f"each of the {most} busiest judges" if len(verdicts) > most else "each judge"
    muted(f"The same {view.study.noun}s at {describe_setting(view.cohort, view.setting)}, without {whom} in turn.")
    table(tables.without_one_table(verdicts), "without-one-judge", view.study.provenance)

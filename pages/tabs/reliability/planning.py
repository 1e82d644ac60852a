"""Plan the next study: judges, trees, and a frozen analysis."""

import streamlit as st

from voirdire.core.charts.statistics import judges_needed_chart
from voirdire.core.trees.sample_size import accuracy_by_judges, first_crossing, trees_needed
from voirdire.pages.parts.controls.selection import View
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors
from voirdire.pages.tabs.reliability import frozen_plans


@explaining_errors()
def _trees_needed(noun: str) -> None:
    st.markdown(f"**How many {noun}s?**")
    accuracy = st.slider("Accuracy that you expect", 0.52, 0.95, 0.7, 0.01, **kept("expected-accuracy"))
    power = st.slider("Power", 0.5, 0.99, 0.8, 0.01, **kept("power"))
    steady = "From this size on, an exact two-sided binomial test against chance, at 5%, always has this power."
    first = "The first size with this power. An exact test's power is a saw, so a few more can lower it again."
    with st.container(horizontal=True):
        st.metric(f"{noun.capitalize()}s needed", f"{trees_needed(accuracy, power):,}", help=steady)
        st.metric("First crossing", f"{first_crossing(accuracy, power):,}", help=first)


def show(view: View) -> None:
    """What the next study needs, judging by the one in `view`."""
    left, right = st.columns([3, 2], gap="large")
    with left, explaining_errors():
        drawn = stored.remembered(accuracy_by_judges, view.cohort, view.setting)
        chart("How many judges?", judges_needed_chart(drawn, view.study))
    with right:
        _trees_needed(view.study.noun)
    frozen_plans.show(view)

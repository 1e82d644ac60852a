"""Plan the next study: judges, trees, and a frozen analysis."""

from dataclasses import asdict

import streamlit as st

from voirdire.core.charts.statistics import judges_needed_chart
from voirdire.core.store.studies import add_plan
from voirdire.core.trees.frozen_plans import Plan, confirm, freeze
from voirdire.core.trees.ranking import metric_intervals
from voirdire.core.trees.rules import Rule, step_rules, tree_rules
from voirdire.core.trees.sample_size import accuracy_by_judges, trees_needed
from voirdire.pages.parts import stored
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.components import chart
from voirdire.pages.parts.selection import View, controls_row, study_names
from voirdire.pages.parts.tables import table
from voirdire.pages.parts.text import explaining_errors, flash, muted, notice, paragraph


@explaining_errors()
def _trees_needed() -> None:
    st.markdown("**How many trees?**")
    accuracy = st.slider("Accuracy that you expect", 0.52, 0.95, 0.7, 0.01)
    power = st.slider("Power", 0.5, 0.99, 0.8, 0.01)
    about = "The first number of trees at which an exact two-sided binomial test against chance, at 5%, has this power."
    st.metric("Trees needed", f"{trees_needed(accuracy, power):,}", help=about)


def _plans(view: View) -> None:
    st.subheader("Freeze a plan")
    muted("A plan fixes the cohort, the rule and the setting above. Only trees that are judged later can confirm it.")
    with controls_row():
        step = st.selectbox("Step rule", [rule.name for rule in step_rules()], width=220)
        tree = st.selectbox("Tree rule", [rule.name for rule in tree_rules()], width=220)
        if action("Freeze this plan", primary=True):
            plan = asdict(freeze(view.cohort, Rule.named(step, tree), view.setting))
            if plan not in view.study.plans:
                add_plan(stored.workspace(), view.study.name, plan)
            flash("The plan is frozen.")
            st.rerun()
    for number, frozen in reversed(list(enumerate(view.study.plans))):
        with st.container(border=True), explaining_errors():
            paragraph(Plan(**frozen).describe())
            names = study_names()
            new = stored.study(
                st.selectbox("Score against it", names, names.index(view.study.name), key=f"plan-{number}", width=220)
            )
            counts = confirm(Plan(**frozen), new)
            notice(f"Confirmatory: scored only on trees of “{new.name}” that the plan had not seen.", "success")
            table(metric_intervals(counts), f"confirmatory-{number + 1}", new.provenance)


@explaining_errors()
def show(view: View) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left, explaining_errors():
        drawn = stored.remembered(accuracy_by_judges, view.cohort, view.setting)
        chart("How many judges a step?", judges_needed_chart(drawn, view.study.provenance))
    with right:
        _trees_needed()
    _plans(view)

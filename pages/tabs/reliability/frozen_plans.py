"""Freeze an analysis, and score it on the trees that are judged afterwards."""

from dataclasses import asdict, astuple

import streamlit as st

from voirdire.core.report.tree_tables import metrics_table
from voirdire.core.store.studies import add_plan, judgments_before, withdraw_plan
from voirdire.core.studies.plan import Plan
from voirdire.core.studies.study import Study
from voirdire.core.trees.engine import exact
from voirdire.core.trees.frozen_plans import UNSCORED, confirm, freeze, new_trees
from voirdire.core.where import describe_where
from voirdire.core.words import count, listing
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.controls.selection import View, controls_row, study_names
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice, paragraph

_PANELS = {"people": "people", "models": "models", "both": "all judges"}


def _describe(plan: Plan, study: Study) -> None:
    percentile = f" {exact(plan.percentile)}" if plan.step_rule == "percentile" else ""
    terms = [
        plan.criterion and f"criterion “{plan.criterion}”",
        "" if study.is_flat else f"depth {plan.depth}",
        f"at least {count(plan.min_judgments, 'judgment')} on each {study.step_noun}",
        plan.step_rule + percentile,
        "" if plan.good is None else f"good from {exact(plan.good)}",
        "" if study.is_flat else plan.tree_rule,
    ]
    paragraph(f"Frozen on {plan.date}: {', '.join(filter(None, terms))}, threshold {exact(plan.threshold)}.")
    where = describe_where(tuple((column, value) for column, value in plan.where))
    muted(
        f"Panel: {_PANELS.get(plan.panel, plan.panel)}. "
        f"Judges left out: {listing(plan.excluded_judges, 50) or 'none'}. "
        f"Contaminated judgments: {'dropped' if plan.drop_contaminated else 'kept'}. "
        + (f"Only where {where}. " if where else "")
        + f"It had seen {count(len(plan.seen_trees), study.noun)} (data {plan.fingerprint})."
    )


def _score(plan: Plan, name: str, number: int) -> None:
    study = stored.study(name)
    older = judgments_before(stored.workspace(), plan.frozen_at or 0, study.trees["tree"].tolist())
    counts, new = confirm(plan, study, older), len(new_trees(plan, study, older))
    scored, earlier, noun = sum(astuple(counts)), len(study.trees) - new, study.noun
    notice(f"Confirmatory: scored on {count(scored, noun)} of “{name}” whose judgments arrived later.", "success")
    if new > scored:
        notice(f"{count(new - scored, f'new {noun}')} went unscored. {UNSCORED}", "warning")
    table(metrics_table(counts, noun), f"confirmatory-{number + 1}", study.provenance)
    muted(
        (f"{count(earlier, noun)} from before the freeze did not count. " if earlier else "")
        + "A judgment from a file arrives when the file is imported; only you know whether it was made earlier."
    )


def _standing_plan(plan: Plan, own: str, number: int) -> None:
    names = study_names()
    with controls_row():
        against = st.selectbox("Score against it", names, names.index(own), width=220, **kept("plan", own, number))
        with st.popover("Withdraw"):
            paragraph("A withdrawn plan is no longer scored. It stays on record, and cannot be put back.")
            if action("Yes, withdraw", primary=True, key=f"withdraw-{number}"):
                withdraw_plan(stored.workspace(), own, asdict(plan))
                flash("The plan is withdrawn.")
                st.rerun()
    _score(plan, against, number)


def show(view: View) -> None:
    """The plans of the study in `view`, under the button that freezes its present analysis."""
    plans = [Plan(**frozen) for frozen in view.study.plans]
    st.subheader("Freeze a plan")
    muted("A plan fixes the cohort, the rule and the setting above. Only what is judged later can confirm it.")
    if action("Freeze this plan", primary=True):
        plan = freeze(view.cohort, view.rule, view.setting)
        if not any(map(plan.repeats, plans)):
            add_plan(stored.workspace(), view.study.name, asdict(plan))
        flash("The plan is frozen.")
        st.rerun()
    for number, plan in reversed(list(enumerate(plans))):
        with st.container(border=True), explaining_errors():
            _describe(plan, view.study)
            if plan.withdrawn:
                notice(f"Withdrawn on {plan.withdrawn}.")
            else:
                _standing_plan(plan, view.study.name, number)

"""Errors: one tree up close, and the reasons that researchers give for mistakes."""

from functools import partial

import pandas as pd
import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.frames import records
from voirdire.core.report.analyses import first_errors
from voirdire.core.report.fragments import render
from voirdire.core.report.tree_card import has_mathematics, tree_html
from voirdire.core.trees.chains import has_step_truths
from voirdire.core.trees.counts import OUTCOMES
from voirdire.core.trees.drilldown import errors_first, matching
from voirdire.core.trees.engine import describe_setting
from voirdire.core.trees.reasons import reason_table
from voirdire.core.words import significant
from voirdire.pages.parts.analysis import show_analysis
from voirdire.pages.parts.controls.selection import View, select_view
from voirdire.pages.parts.controls.tagging import tag_editor
from voirdire.pages.parts.display.linked import address, linked
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice

_MOST_LISTED = 200
_HEADINGS = {**{outcome: f"{label}s" for outcome, label in OUTCOMES.items()}, "": "No verdict to score"}


def _tree_list(view: View, verdicts: pd.DataFrame) -> str | None:
    hidden = {"resets": ["tree"], "label_visibility": "collapsed"}
    with st.container(horizontal=True, key="tree-search"):
        search = url.text("Search", "search", placeholder="Search names and claims", **hidden)
        labels = {**_HEADINGS, "all": f"All {view.study.noun}s"}
        outcome = url.select("Outcome", "outcome", ["all", *OUTCOMES], format_func=labels.get, **hidden)
    found = matching(verdicts, view.cohort, search)
    found = found if outcome == "all" else found[found["outcome"] == outcome]
    tree = st.query_params.get("tree") or next(iter(found["tree"]), None)
    listed, sizes = records(found.head(_MOST_LISTED)), found["outcome"].value_counts()
    here = address(**view.parameters, **{name: st.query_params.get(name) for name in ("search", "outcome", "math")})
    linked("list", render("verdict_list.html", listed=listed, sizes=sizes, headings=labels, address=here, current=tree))
    if found.empty:
        muted(f"No {view.study.noun} matches.")
    elif len(found) > len(listed):
        muted(f"The first {len(listed)} of {len(found):,}. Search for the others.")
    return tree


def _tree(view: View, tree: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        tag_editor(view.study, view.cohort.depth, tree)
        math = stored.remembered(has_mathematics, view.study) and url.switch("Typeset mathematics", "math")
    drawn = tree_html(view.evaluation, view.sweep, tree, math=math)
    if math:
        linked("tree", drawn)  # st.html would strip the MathML
    else:
        st.html(str(drawn))


def _trees(view: View) -> None:
    if view.cohort.missing_truth:
        notice(view.cohort.missing_truth)
    left, right = st.columns([1, 3], gap="medium")
    with left:
        tree = _tree_list(view, stored.remembered(errors_first, view.evaluation))
    with right, explaining_errors():
        if tree is not None:
            _tree(view, tree)


def _first_errors(view: View) -> None:
    show_analysis(view, stored.remembered(first_errors, view.evaluation), "first-errors")


def _reasons(view: View) -> None:
    reasons, setting = reason_table(view.evaluation), describe_setting(view.cohort, view.setting)
    if reasons.empty:
        raise CannotCompute(f"No {view.cohort.place} has a reason yet. Tag an error in the first tab.")
    muted(f"The counts are of tagged {view.study.noun}s that are errors at {setting}. One can have several reasons.")
    table(reasons, "reasons", view.study.provenance)


def _verdicts(view: View) -> None:
    verdicts = stored.remembered(errors_first, view.evaluation)
    if verdicts["score"].between(0, 0.001, inclusive="neither").any():  # as products are; decimals would read 0.000
        verdicts = verdicts.assign(score=verdicts["score"].map(partial(significant, figures=6)))
    table(
        verdicts.rename(columns={"tree": view.study.noun}).rename(columns=str.capitalize),
        "verdicts",
        view.study.provenance,
    )


def show() -> None:
    st.title("Where do the judges go wrong?")
    view = select_view()
    first = f"{view.study.noun.capitalize()}s"
    tabs = {
        first: _trees,
        **({"First errors": _first_errors} if has_step_truths(view.cohort) else {}),
        "Reasons": _reasons,
        "All verdicts": _verdicts,
    }
    url.tabs({label: partial(tab, view) for label, tab in tabs.items()}, {"Trees": first, "Items": first})

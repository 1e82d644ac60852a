"""The Errors page where judges gave numbers."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from voirdire.core.auditing import audit_of
from voirdire.core.report.analyses import first_errors
from voirdire.core.report.audit_cards import counts_html
from voirdire.core.report.tree_card import has_mathematics, tree_html
from voirdire.core.trees.chains import FIRST_ERRORS, first_error_outcomes, has_step_truths
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import OUTCOMES
from voirdire.core.trees.drilldown import errors_first, matching
from voirdire.core.trees.engine import Setting, describe_setting, evaluate
from voirdire.core.trees.reasons import reason_table
from voirdire.core.words import significant
from voirdire.pages.parts.analysis import show_analysis
from voirdire.pages.parts.controls.selection import View
from voirdire.pages.parts.controls.tagging import show_reasons, tag_editor
from voirdire.pages.parts.display.linked import address, linked
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.text import notice
from voirdire.pages.tabs.errors import suspects
from voirdire.pages.tabs.errors.browsing import ask_filters, browse

_OUTCOMES = {outcome: f"{label}s" for outcome, label in OUTCOMES.items()}


def _find(view: View) -> pd.DataFrame:
    search, outcome = ask_filters(view.study.noun, _OUTCOMES | (FIRST_ERRORS if has_step_truths(view.cohort) else {}))
    found = matching(stored.remembered(errors_first, view.evaluation), view.cohort, search)
    kinds = (
        found["tree"].map(stored.remembered(first_error_outcomes, view.evaluation))
        if outcome in FIRST_ERRORS
        else found["outcome"]
    )
    return found if outcome == "all" else found[kinds == outcome]


def _card(view: View, tree: str) -> None:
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
    headings = {**_OUTCOMES, "": "No verdict to score"}
    browse(view.study.noun, partial(_find, view), headings, partial(_card, view), view.parameters)


def _first_errors(view: View) -> None:
    found = stored.remembered(first_errors, view.evaluation)
    tiles = [
        (label, f"{found.figures[kind]:,}", "List these chains.", address(**view.parameters, outcome=kind))
        for kind, label in FIRST_ERRORS.items()
    ]
    linked("first-errors", counts_html(tiles))
    show_analysis(view.parameters, found, "first-errors", view.study.provenance)


def _contradicted(cohort: Cohort) -> tuple[pd.DataFrame, str]:
    """The audit's own suspects where its items are whole and it counts votes."""
    audit = audit_of(cohort.study, cohort.selection)
    if audit.counts_hits and audit.table.noun != "step":
        return suspects.rows_of(audit), suspects.BY_VOTES
    verdicts = errors_first(evaluate(cohort, Setting(50, 50))).query("outcome in ('fp', 'fn')")
    furthest = verdicts.sort_values("score", key=lambda scores: -(scores - 50).abs(), kind="stable")
    return furthest, "The number is the median judge's score."


def _suspects(view: View) -> None:
    def card(tree: str) -> None:
        if (view.study.trees["tree"] == tree).any():
            suspects.review(view.study, tree)
        _card(view, tree)

    suspects.show(view.study.noun, *stored.remembered(_contradicted, view.cohort), view.study, card, view.parameters)


def _verdicts(view: View) -> None:
    verdicts = stored.remembered(errors_first, view.evaluation)
    if verdicts["score"].between(0, 0.001, inclusive="neither").any():  # as products are; decimals would read 0.000
        verdicts = verdicts.assign(score=verdicts["score"].map(partial(significant, figures=6)))
    named = verdicts.rename(columns={"tree": view.study.noun}).rename(columns=str.capitalize)
    table(named, "verdicts", view.study.provenance)


def _reasons(view: View) -> None:
    show_reasons(view.study, reason_table(view.evaluation), describe_setting(view.cohort, view.setting))


def tabs(view: View) -> dict[str, Callable[[], None]]:
    """Those that the `view` can fill."""
    found = {
        f"{view.study.noun.capitalize()}s": _trees,
        **({"First errors": _first_errors} if has_step_truths(view.cohort) else {}),
        **({"Suspect truths": _suspects} if view.cohort.has_truth.any() else {}),
        "Reasons": _reasons,
        "All verdicts": _verdicts,
    }
    return {label: partial(tab, view) for label, tab in found.items()}

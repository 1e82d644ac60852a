"""Errors: one tree up close, and the reasons that researchers give for mistakes."""

import pandas as pd
import streamlit as st

from voirdire.core.charts.theme import OUTCOME_COLOURS
from voirdire.core.errors import CannotCompute
from voirdire.core.report.fragments import tree_html
from voirdire.core.store.studies import set_tags
from voirdire.core.trees.counts import OUTCOMES
from voirdire.core.trees.drilldown import errors_first, matching
from voirdire.core.trees.engine import Evaluation, evaluate
from voirdire.core.trees.reasons import MITIGATIONS, reason_table
from voirdire.pages.parts import components, stored, url
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.selection import View, select_view
from voirdire.pages.parts.tables import table
from voirdire.pages.parts.text import explaining_errors, flash, muted

_MOST_LISTED = 200
_HEADINGS = {**{outcome: f"{label}s" for outcome, label in OUTCOMES.items()}, "": "No verdict to score"}


def _tree_list(view: View, verdicts: pd.DataFrame) -> str | None:
    search = st.text_input("Search", placeholder="Search names and claims", label_visibility="collapsed", key="search")
    outcomes = ["all", *OUTCOMES]
    outcome = url.select(
        "Outcome",
        "outcome",
        outcomes,
        ["tree"],
        format_func=lambda o: _HEADINGS.get(o, "All trees"),
        label_visibility="collapsed",
    )
    found = matching(verdicts, view.cohort, search)
    found = found if outcome == "all" else found[found["outcome"] == outcome]
    tree = st.query_params.get("tree") or next(iter(found["tree"]), None)
    sizes, listed = found["outcome"].value_counts(), found.head(_MOST_LISTED)
    items = [
        {
            "value": row.tree,
            "detail": row.claim,
            "figure": "" if pd.isna(row.score) else f"{row.score:.4g}",
            "heading": "" if repeated else f"{_HEADINGS[row.outcome]} ({sizes[row.outcome]:,})",
            "colour": OUTCOME_COLOURS[row.outcome],
            "current": row.tree == tree,
        }
        for row, repeated in zip(listed.itertuples(), listed["outcome"].duplicated(), strict=True)
    ]
    components.links("tree", items, view.parameters)
    if len(found) > len(listed) or found.empty:
        muted(
            f"The first {len(listed)} of {len(found):,}. Search for the others." if len(found) else "No tree matches."
        )
    return tree


def _tagging(view: View, tree: str) -> None:
    tags, depth = view.study.tags, view.cohort.depth
    own = tags[(tags["tree"] == tree) & (tags["depth"] == depth) & (tags["author"] == "")]
    key = f"{view.study.name}-{depth}-{tree}"
    with st.expander("Tag this tree with reasons", icon=":material/label:"):
        known = [reason for reason in dict.fromkeys([*MITIGATIONS, *tags["reason"]]) if reason]
        reasons = st.multiselect(
            "Reasons",
            known,
            [r for r in own["reason"] if r],
            accept_new_options=True,
            key=f"reasons-{key}",
            placeholder="Choose, or type your own",
        )
        about = "For a reason of your own, the note is shown as its mitigation."
        note = st.text_area("Note", next(iter(own["note"]), ""), help=about, key=f"note-{key}")
        if action("Save tags"):
            set_tags(stored.workspace(), view.study.name, tree, depth, reasons, note.strip())
            flash(f"Saved your tags on “{tree}”.")
            st.rerun()


def _trees(view: View, evaluation: Evaluation) -> None:
    left, right = st.columns([1, 3], gap="medium")
    with left:
        tree = _tree_list(view, stored.remembered(errors_first, evaluation))
    with right, explaining_errors():
        if tree is not None:
            drawn = str(tree_html(view.sweep, view.setting, tree))
            _tagging(view, tree)
            st.html(drawn)


@explaining_errors()
def _reasons(evaluation: Evaluation) -> None:
    reasons = reason_table(evaluation)
    if reasons.empty:
        raise CannotCompute("No tree at this depth has a reason yet. Open an error under Trees, and tag it.")
    muted(f"The counts are of tagged trees that are errors at {evaluation.setting}. A tree can have several reasons.")
    table(reasons, "reasons", evaluation.cohort.study.provenance)


def show() -> None:
    st.title("Where do the judges go wrong?")
    view = select_view()
    evaluation = stored.remembered(evaluate, view.cohort, view.setting)
    url.tabs(
        {
            "Trees": lambda: _trees(view, evaluation),
            "Reasons": lambda: _reasons(evaluation),
            "All verdicts": lambda: table(
                stored.remembered(errors_first, evaluation).rename(columns=str.capitalize),
                "verdicts",
                view.study.provenance,
            ),
        }
    )

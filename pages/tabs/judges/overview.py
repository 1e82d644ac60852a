"""Whom to trust: the findings, the leaderboard, and one judge up close."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from voirdire.core.charts import judges as charts
from voirdire.core.judgments.audit import unless_thin
from voirdire.core.judgments.items import items_wrong_by, wrong_rows
from voirdire.core.report import audit_tables as tables
from voirdire.core.report.audit_cards import linked_table_html, mistakes_html
from voirdire.core.report.tree_tables import chains_table
from voirdire.core.trees.chains import Chains, has_step_truths
from voirdire.core.words import count
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.linked import linked
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted
from voirdire.pages.tabs.judges.subject import Subject, answer, csv_button

_MOST_ROWS = 50
_MOST_MISTAKES = 10
_MOST_BY_CATEGORY = 3


def _leaderboard(subject: Subject) -> None:
    audit = subject.audit
    keys = tables.sort_keys(audit)
    asked = st.query_params.get("sort", "")
    sorted_by, descending = asked.removeprefix("-"), asked.startswith("-")
    order = keys[sorted_by].sort_values(ascending=not descending, kind="stable") if sorted_by in keys else audit.judges
    frame = tables.leaderboard_table(audit, order.index[:_MOST_ROWS])

    def sorting(heading: str) -> str:
        downwards = not descending if heading == sorted_by else heading not in ("Judge", "Kind")
        return subject.link("Overview", sort="-" * downwards + heading)

    links = [subject.link("Overview", judge=judge) for judge in frame["Judge"]]
    with st.container(gap=None):
        linked(
            "leaderboard",
            linked_table_html(frame, links, {name: sorting(name) for name in frame}, sorted_by, descending),
        )
        cut = f" These are {_MOST_ROWS} of {len(order):,} judges." * (len(order) > _MOST_ROWS)
        ranked = (
            ""
            if sorted_by in keys or not audit.is_ranked
            else " The order allows for judges who saw other items, or few."
        )
        csv_button(
            "leaderboard",
            audit.judges,
            subject.note,
            f"Click a judge for its mistakes, or a heading to sort.{ranked}{cut}",
        )


def _classes(subject: Subject, judges: Sequence[str]) -> None:
    if (frame := unless_thin(lambda: tables.classes_table(subject.audit, judges))) is not None and len(frame):
        cut = f", for the first {len(judges)} judges" * (1 < len(judges) < len(subject.audit.judges))
        st.subheader(f"By category{cut}")
        table(frame, "categories", subject.note)


def _one_judge(subject: Subject, judge: str) -> None:
    audit = subject.audit
    with controls_row():
        st.button("All judges", icon=":material/arrow_back:", on_click=url.update, kwargs={"judge": None})
        st.selectbox(
            "Judge", audit.judges["judge"], label_visibility="collapsed", width=300, **url.binding("judge", judge)
        )
    if identity := audit.table.judges[judge].identity:
        muted(identity)
    table(tables.leaderboard_table(audit, [audit.position(judge)]), "judge", subject.note)
    matrix, variants = st.columns(2, gap="medium")
    with matrix, explaining_errors():
        chart("Confusion matrix", charts.confusion_chart(audit, judge))
    if len(by_variant := tables.variants_table(audit, judge)) > 1:
        with variants:
            table(by_variant, "variants", subject.note)
    _classes(subject, [judge])
    rows, items = wrong_rows(audit, judge), int(items_wrong_by(audit, judge).sum())
    st.subheader("What it got wrong" if audit.reference == "truth" and audit.counts_hits else "Where it differs")
    if not items:
        muted("None of its judgments is scored as wrong.")
        return
    firsts = rows[np.sort(np.unique(audit.table.item_of[rows], return_index=True)[1])][:_MOST_MISTAKES]
    showing = {"judge": judge, "show": "judge-wrong"}
    linked("mistakes", mistakes_html(audit, firsts, lambda item: subject.link("Items", **showing, item=item)))
    label = f"Go through all {count(items, audit.table.noun)}"
    st.button(label, on_click=url.update, kwargs={**showing, "tab": "Items", "item": None, "slice": None})


def show(subject: Subject) -> None:
    """The tab, for this `subject`."""
    audit, view = subject.audit, subject.view
    if "judge" in st.query_params:
        _one_judge(subject, url.choice("judge", list(audit.judges["judge"])))
        return
    answer(*audit.findings)
    if figure := unless_thin(lambda: charts.judges_chart(audit)):
        first = f" (the first {charts.MOST_JUDGES})" * (len(audit.judges) > charts.MOST_JUDGES)
        chart(f"Judges compared{first}", figure)
    _leaderboard(subject)
    _classes(subject, audit.judges["judge"].head(_MOST_BY_CATEGORY))
    if view and has_step_truths(view.cohort):
        chains = remembered(Chains.of, view.evaluation)
        st.subheader("Who finds the first error?")
        muted(chains.conclusion)
        table(chains_table(chains.judges), "first-errors", subject.note)

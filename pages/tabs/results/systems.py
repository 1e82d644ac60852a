"""The systems that made a study's outputs, ranked."""

import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.quantities import categories_on_offer
from voirdire.core.judgments.standings import Standings, system_columns
from voirdire.core.report import corrected
from voirdire.pages.parts.controls.actions import offer_dataset
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import muted, notice
from voirdire.pages.tabs.judges.subject import select_subject


def show() -> None:
    subject = select_subject()
    scoring, category, checked = subject.audit.scoring, None, None
    sides, known = system_columns(scoring.table.metadata), int(scoring.table.has_truth.sum())
    with controls_row():
        if len(sides) == 1 and not scoring.table.scale.is_ordered:
            category = url.select("Score by the share of", "category", categories_on_offer(scoring), width=200)
        if sides and known and scoring.reference != "peers":
            about = "Use fewer of the known truths, drawn at random, to see what so many labels would show."
            checked = url.number(
                "Labels used", "checked", known, 0, known, step=max(1, known // 20), help=about, width=170
            )
    try:
        standings = remembered(Standings, scoring, category, 0.95, checked)
    except CannotCompute as reason:
        notice(str(reason))
        offer_dataset("arena")
        return
    found, favours = remembered(corrected.ranking, standings), remembered(corrected.favours, standings)
    notice(found.conclusion)
    if found.warning:
        notice(found.warning, "warning")
    if found.chart:
        chart(found.title, found.chart)
    left, right = st.columns([5, 6], gap="large")
    with left:
        table(found.table, "systems", subject.note)
    with right:
        st.subheader("Does a judge favour its own family?")
        notice(favours.conclusion)
        if len(favours.table):
            table(favours.table, "favours", subject.note)
        muted(favours.method)
        st.subheader("Method")
        muted(found.method)

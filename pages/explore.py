"""Explore: the sliders, the heatmaps and the dot plots."""

from dataclasses import replace

import streamlit as st

from voirdire.core.charts.explorer import page_count
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.engine import sweep
from voirdire.pages.parts import components, stored, url
from voirdire.pages.parts.access import is_demo
from voirdire.pages.parts.actions import action, download_ought
from voirdire.pages.parts.selection import controls_row, select_view, study_names
from voirdire.pages.parts.text import muted

_METRICS = ("precision", "accuracy")


def _payload(cohort: Cohort, by_depth: bool = False, all_metrics: bool = False, page: int = 1) -> dict[str, str]:
    depths = cohort.study.depths if by_depth else [cohort.depth]
    cohorts = [stored.remembered(select_cohort, cohort.study, replace(cohort.selection, depth=d)) for d in depths]
    mapped = tuple(stored.remembered(sweep, one) for one in cohorts)
    metrics = (*_METRICS, "recall", "f1") if all_metrics else _METRICS
    return stored.remembered(components.explorer_payload, stored.remembered(sweep, cohort), mapped, metrics, page)


def prepare() -> None:
    """Work out what a visitor with no parameters will see."""
    study = stored.study(study_names()[0])
    _payload(
        stored.remembered(select_cohort, study, Selection(depth=study.usual_depth).resolved(study)).require_trees()
    )


def _switch(label: str, name: str, *, disabled: bool = False) -> bool:
    is_on = name in st.query_params
    st.toggle(label, disabled=disabled, **url.binding(name, is_on, lambda on: {name: "yes" if on else None}))
    return is_on


def show() -> None:
    st.title("How far can these judges be trusted?")
    row = controls_row()
    view = select_view(row, with_setting=False)
    wants_ought = False
    with row:
        with st.popover("Heatmaps"):
            by_depth = _switch("Compare the depths", "by_depth", disabled=len(view.study.depths) < 2)
            all_metrics = _switch("Recall and F1 too", "all_metrics")
        page, pages = 1, page_count(view.cohort)
        if pages > 1:
            page = min(pages, url.whole_number("rows", 1, 1, 10**8))
            st.number_input("Page of dots", 1, pages, width=130, **url.binding("rows", page))
        if "ought" not in study_names() and view.study.about.origin != "ought" and not is_demo():
            st.space("stretch")
            about = "51 claim trees with human judgments (Ought, 2020), fetched from GitHub and verified."
            wants_ought = action("Get the real Ought study", primary=True, icon=":material/download:", help=about)
    with st.empty():
        if wants_ought:
            download_ought()
    components.explorer(_payload(view.cohort, by_depth, all_metrics, page), view.parameters)
    muted(view.study.about.credit)

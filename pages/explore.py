"""Explore: the sliders, the heatmaps and the dot plots."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from voirdire.core.charts.explorer import explorer_data, page_count, vote_explorer_data
from voirdire.core.errors import CannotCompute
from voirdire.core.trees.cohort import Cohort, Selection, select_cohort
from voirdire.core.trees.engine import Sweep, sweep_at, tree_scores
from voirdire.core.trees.thresholds import drawn_sweep, opening_setting, with_threshold
from voirdire.pages.parts.controls.actions import action, download_dataset
from voirdire.pages.parts.controls.selection import View, controls_row, study_names
from voirdire.pages.parts.controls.views import VoteView, select_view
from voirdire.pages.parts.display import components
from voirdire.pages.parts.frame import navigation, stored, url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.text import muted, notice

_METRICS = ("precision", "accuracy")


def _at_each_depth(shown: Sweep) -> tuple[Sweep, ...]:
    study, sweeps = shown.cohort.study, []
    for depth in study.depths:
        with suppress(CannotCompute):  # a depth that this panel, or the rule's detective, has not judged
            cohort = select_cohort(study, replace(shown.cohort.selection, depth=depth)).require_trees()
            sweeps.append(sweep_at(cohort, tree_scores(cohort), shown.thresholds))
    return tuple(sweeps)


def _payload(
    cohort: Cohort, threshold: float, by_depth: bool = False, all_metrics: bool = False, page: int = 1
) -> dict[str, str]:
    shown = stored.remembered(drawn_sweep, cohort)
    shown = shown if threshold in shown.thresholds else stored.remembered(with_threshold, shown, threshold)
    mapped = stored.remembered(_at_each_depth, shown) if by_depth else (shown,)
    metrics = (*_METRICS, "recall", "f1") if all_metrics else _METRICS
    return stored.remembered(components.explorer_payload, explorer_data, shown, mapped, metrics, page)


def prepare() -> None:
    """Work out what a visitor with no parameters will see."""
    study = stored.study(study_names()[0])
    cohort = stored.remembered(select_cohort, study, Selection(depth=study.usual_depth).resolved(study))
    _payload(cohort.require_trees(), stored.remembered(opening_setting, cohort).threshold)


def _page_of_dots(pages: int) -> int:
    page = min(pages, url.whole_number("rows", 1, 1, 10**8))
    if pages > 1:
        st.number_input("Page of dots", 1, pages, width=130, **url.binding("rows", page))
    return page


def _votes(view: VoteView, row: Any) -> None:
    with row:
        page = _page_of_dots(page_count(view.sweep))
    with st.empty():
        if view.sweep.missing_truth:
            notice(view.sweep.missing_truth)
    payload = stored.remembered(components.explorer_payload, vote_explorer_data, view.sweep, page)
    components.explorer(payload, view.parameters, ("judges", "agreement"))
    if not view.sweep.audit.prices:
        navigation.link("judges", "Enter the judges' prices, to see what a setting costs", tab="Panel", open="Prices")
    muted(view.source.study.about.credit if view.source.study else "")


def _trees(view: View, row: Any) -> None:
    wants_ought = False
    with row:
        with st.popover("Heatmaps", disabled=bool(view.cohort.missing_truth)):
            by_depth = url.switch("Compare the depths", "by_depth", disabled=len(view.study.depths) < 2)
            all_metrics = url.switch("Recall and F1 too", "all_metrics")
        page = _page_of_dots(page_count(view.cohort))
        if "ought" not in study_names() and view.study.about.origin != "ought" and not is_demo():
            st.space("stretch")
            about = "Arguments for 51 claims, judged by people (Ought, 2020), fetched from GitHub and verified."
            wants_ought = action("Get the real Ought study", primary=True, icon=":material/download:", help=about)
    with st.empty():
        if wants_ought:
            download_dataset("ought")
        elif view.cohort.missing_truth:
            notice(view.cohort.missing_truth)
    payload = _payload(view.cohort, view.setting.threshold, by_depth, all_metrics, page)
    components.explorer(payload, view.parameters, ("percentile", "threshold"))
    muted(view.study.about.credit)


def show() -> None:
    st.title("How far can these judges be trusted?")
    view = select_view(row := controls_row(), with_setting=False)
    if isinstance(view, VoteView):
        _votes(view, row)
    else:
        _trees(view, row)

"""Reliability: held-out scores, rules, guarantees, corrected estimates, planning and replication."""

from functools import partial

import streamlit as st

from voirdire.pages.parts.controls.views import VoteView, select_view
from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.reliability import estimating, planning, results


def show() -> None:
    st.title("Which of these results are real?")
    view = select_view()
    tabs = {
        "Best setting": partial(results.best_setting, view),
        "This setting": partial(results.this_setting, view),
        "Guarantee": partial(results.guarantee, view),
    }
    if study := view.source.study if isinstance(view, VoteView) else view.study:
        tabs["Estimate"] = partial(estimating.show, view)
    if not isinstance(view, VoteView):
        tabs["Plan a study"] = partial(planning.show, view)
    former = {"Rules": "Best setting", "Replication": "This setting", "Share true": "Estimate"}
    url.tabs(tabs, former, first="Estimate" if study and study.sample.chances else "")

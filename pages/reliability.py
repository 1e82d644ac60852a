"""Reliability: held-out scores, rules, guarantees, planning and replication."""

from functools import partial

import streamlit as st

from voirdire.pages.parts.controls.views import VoteView, select_view
from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.reliability import planning, results


def show() -> None:
    st.title("Which of these results are real?")
    view = select_view()
    tabs = {
        "Best setting": partial(results.best_setting, view),
        "This setting": partial(results.this_setting, view),
        "Guarantee": partial(results.guarantee, view),
    }
    if not isinstance(view, VoteView):
        tabs |= {"Share true": partial(results.share_true, view), "Plan a study": partial(planning.show, view)}
    url.tabs(tabs, renamed={"Rules": "Best setting", "Replication": "This setting"})

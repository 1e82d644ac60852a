"""Reliability: held-out scores, rules, guarantees, planning and replication."""

from functools import partial

import streamlit as st

from voirdire.pages.parts.controls.selection import select_view
from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.reliability import planning, results


def show() -> None:
    st.title("Which of these results are real?")
    view = select_view()
    tabs = {
        "Best setting": results.best_setting,
        "This setting": results.this_setting,
        "Rules": results.rules,
        "Guarantee": results.guarantee,
        "Share true": results.share_true,
        "Plan a study": planning.show,
        **({"Replication": results.replication} if view.study.about.origin == "ought" else {}),
    }
    url.tabs({label: partial(tab, view) for label, tab in tabs.items()})

"""Reliability: held-out scores, rules, guarantees, planning and replication."""

from functools import partial

import streamlit as st

from voirdire.pages.parts.controls.selection import select_view
from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.reliability import guarantees, held_out, planning


def show() -> None:
    st.title("Which of these results are real?")
    view = select_view()
    tabs = {
        "Best setting": held_out.best_setting,
        "This setting": held_out.this_setting,
        "Rules": held_out.rules,
        "Guarantee": guarantees.guarantee,
        "Share true": guarantees.share_true,
        "Plan a study": planning.show,
        **({"Replication": held_out.replication} if view.study.about.origin == "ought" else {}),
    }
    url.tabs({label: partial(tab, view) for label, tab in tabs.items()})

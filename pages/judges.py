"""Judges: whom to trust, whether the panel helps, and where it fails, for a study, a run or a set with opinions."""

from functools import partial

import streamlit as st

from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.judges import agreement, items, overview, panel, slices
from voirdire.pages.tabs.judges.subject import select_subject

_TABS = {"Overview": overview, "Panel": panel, "Slices": slices, "Items": items, "Agreement": agreement}
_FORMER_TABS = {
    **dict.fromkeys(("Fewer judges", "Without one judge"), "Panel"),
    **dict.fromkeys(("Disputed steps", "Disputed items"), "Items"),
    "People and models": "Agreement",
}


def show() -> None:
    st.title("Whom can you trust, and on what?")
    subject = select_subject()
    url.tabs({label: partial(tab.show, subject) for label, tab in _TABS.items()}, _FORMER_TABS)

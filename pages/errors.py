"""Errors: one item up close, the keys that may be wrong, and the reasons that researchers give for mistakes."""

import streamlit as st

from voirdire.pages.parts.controls.views import VoteView, select_view
from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.errors import trees, votes


def show() -> None:
    st.title("Where do the judges go wrong?")
    view = select_view()
    tabs = votes.tabs(view) if isinstance(view, VoteView) else trees.tabs(view)
    url.tabs(tabs, dict.fromkeys(("Trees", "Items"), next(iter(tabs))))

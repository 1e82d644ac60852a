"""Data: download, import, write, collect and export."""

import streamlit as st

from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.tabs.data import collecting, importing, library, writing


def show() -> None:
    st.title("What data do you have?")
    changing = {"Import": importing.show, "Write trees": writing.show, "Collect": collecting.show}
    stored = {"Studies": library.studies, "Question sets": library.question_sets}
    url.tabs({**stored, **({} if is_demo() else changing)})

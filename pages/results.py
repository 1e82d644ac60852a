"""Results: the methods compared, and the paper's side questions."""

from functools import partial

import streamlit as st

from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.results import experiments, methods, stability


def show() -> None:
    st.title("Does the detective help?")
    url.tabs(
        {
            "Methods": methods.show,
            "Analysis or answer first": partial(experiments.show, "order"),
            "Multiple or single choice": partial(experiments.show, "prompting"),
            "With or without analysis": partial(experiments.show, "analysis"),
            "Stability": stability.show,
        }
    )

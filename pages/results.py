"""Results: the paper's three questions, and methods, systems and judges compared."""

import streamlit as st

from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.results import experiments, methods, stability, systems, two_judges

_QUESTIONS = "The paper's questions"
_FORMER_TABS = ("Analysis or answer first", "Multiple or single choice", "With or without analysis")
_OF_A_RUN = {"run", "score", "against", "where"}


def show() -> None:
    st.title("Which method, system or judge does better?")
    url.tabs(
        {
            _QUESTIONS: experiments.show,
            "Methods": methods.show,
            "Stability": stability.show,
            "Systems": systems.show,
            "Two judges": two_judges.show,
        },
        renamed=dict.fromkeys(_FORMER_TABS, _QUESTIONS),
        first="Methods" if _OF_A_RUN & set(st.query_params) else _QUESTIONS,
    )

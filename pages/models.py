"""Models: explanations beside the verdict, and the making of collaborators, runs and model judges."""

import streamlit as st

from voirdire.pages.parts.frame import url
from voirdire.pages.tabs.models import asking, endpoints, running, training, verdicts


def show() -> None:
    st.title("What did the collaborators say, and what did the detective decide?")
    url.tabs(
        {
            "Verdicts": verdicts.show,
            "Ask": asking.show,
            "Train": training.show,
            "Run": running.show,
            "Endpoints": endpoints.show,
        },
        renamed=dict.fromkeys(running.FORMER_TABS, "Run"),
    )

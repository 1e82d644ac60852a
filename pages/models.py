"""Models: explanations beside the verdict, and the making of collaborators, runs and model judges."""

import streamlit as st

from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.text import notice
from voirdire.pages.parts.work import jobs
from voirdire.pages.tabs.models import asking, endpoints, model_judges, running, training, verdicts


def _all_jobs() -> None:
    if not jobs.watch(finished=10):
        notice("No job has run yet. Start one under Train, Run a panel or Judge a study.")


def show() -> None:
    st.title("What did the collaborators say, and what did the detective decide?")
    url.tabs(
        {
            "Verdicts": verdicts.show,
            "Ask": asking.show,
            "Train": training.show,
            "Run a panel": running.show,
            "Judge a study": model_judges.show,
            "Endpoints": endpoints.show,
            "Jobs": _all_jobs,
        },
        renamed={"Judge steps": "Judge a study"},
    )

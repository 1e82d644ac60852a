"""A question of the user's own, and its live verdict."""

import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import Question
from voirdire.core.panels.voting import majority_vote
from voirdire.core.report.fragments import verdict_html
from voirdire.models.live import live_verdict, request_verdict
from voirdire.pages.parts import stored
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.model_forms import pick_panel, pick_set
from voirdire.pages.parts.text import explaining_errors, muted, notice

_WAITING = {
    "queued": "Waking the worker…",
    "working": "The panel is thinking. The first question also loads the models, which then stay warm.",
    "waiting": "A job has the machine. Your question will be answered when it ends; the Jobs tab can cancel it.",
}


@st.fragment(run_every=1)
def _wait(request: int) -> None:
    state = live_verdict(stored.workspace(), request).state
    if state not in _WAITING:
        st.rerun()
    notice(_WAITING[state])


def _verdict(request: int) -> None:
    live = live_verdict(stored.workspace(), request)
    if live.state in _WAITING:
        _wait(request)
    elif live.error:
        notice(live.error, "error")
    else:
        names = live.panel.collaborators
        answers = {
            **live.answers,
            "majority": [majority_vote(live.question, [live.answers[name][0] for name in names])],
        }
        st.html(str(verdict_html(live.question, answers, 0, names, live.panel.detective)))
        muted(f"Answered in {live.seconds:.1f} s.")


@explaining_errors()
def show() -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        context = st.text_input(
            "Context (optional)", "Federal diversity jurisdiction needs parties from different states."
        )
        text = st.text_area("Your question", "Mia lives in Ohio and sues Raj, who lives in Iowa. Are they diverse?", 70)
        candidates = st.text_area("Candidates, one a line", "Yes, they are diverse\nNo, they are not diverse", 100)
        asked = action("Get a verdict", primary=True)
    with right:
        panel = pick_panel(pick_set().name, live=True)
    if asked:
        if not panel.collaborators:
            raise VoirdireError("Choose at least one collaborator.")
        lines = tuple(line.strip() for line in candidates.splitlines() if line.strip())
        question = Question("live", text.strip(), lines, context=context.strip())
        st.session_state["live-request"] = request_verdict(stored.workspace(), question, panel)
    if "live-request" in st.session_state:
        _verdict(st.session_state["live-request"])

"""A question of the user's own, and its live verdict."""

import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.aggregating import VOTE
from voirdire.core.panels.questions import Question, without_letters
from voirdire.core.panels.runs import Run
from voirdire.core.report.findings import cautions
from voirdire.core.report.verdicts import verdict_html
from voirdire.core.words import decimal
from voirdire.models.detective import NONE
from voirdire.models.fetching import fetch
from voirdire.models.live import live_verdict, request_verdict
from voirdire.models.members import ModelPool
from voirdire.models.panel import PanelSpec, seat_panel
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
from voirdire.pages.parts.work.estimates import show_estimate
from voirdire.pages.parts.work.model_forms import pick_panel, pick_set

_SAMPLE = {
    "context": "Two parties are diverse when they are citizens of different states.",
    "question": "Mia is a citizen of Ohio. She sues Raj, a citizen of Iowa. Are the parties diverse?",
    "candidates": "Yes, they are diverse\nNo, they are not diverse",
}
_WAITING = {
    "queued": "Waking the worker…",
    "working": "The panel is thinking. The first question also loads the models, which then stay warm.",
    "waiting": "A job has the machine. Your question will be answered when it ends; the Run tab can cancel it.",
}
_NEEDS_FITTING = "must be fitted on answered questions, and a typed one comes with none. Choose a model or the vote."
_REQUEST = "live-request"


@st.fragment(run_every=1)
def _wait(request: int) -> None:
    live = live_verdict(stored.workspace(), request)
    if live.state not in _WAITING:
        st.rerun()
    notice(_WAITING[live.state])
    if live.stage:
        muted(f"{live.stage}…")


def _verdict(request: int) -> None:
    live = live_verdict(stored.workspace(), request)
    if live.state in _WAITING:
        _wait(request)
    elif live.error:
        notice(live.error, "error")
        if live.details and not is_demo():  # a traceback names folders on the server
            with st.expander("Details"):
                st.code(live.details, None, wrap_lines=True)
    else:
        detective = next(iter(live.panel.zero_shot), VOTE if live.panel.detective == VOTE else None)
        if not detective and live.panel.detective != NONE:
            notice(f"There is no verdict. “{live.panel.detective}” {_NEEDS_FITTING}", "warning")
        run = Run("", "", "", [live.question], list(live.panel.collaborators), detective, [live.answers])
        st.html(str(verdict_html(run, 0)))
        muted(" ".join([f"Answered in {decimal(live.seconds, 1)} s.", *cautions(run)]))


def _drop_sample_context() -> None:
    key = kept("ask-context")["key"]
    if st.session_state.get(key) == _SAMPLE["context"]:
        st.session_state[key] = ""


def _type_question() -> tuple[str, str, str]:
    boxes = {name: kept(f"ask-{name}") for name in _SAMPLE}
    for name, box in boxes.items():
        st.session_state.setdefault(box["key"], _SAMPLE[name])
    return (
        st.text_area("Your question", height=70, on_change=_drop_sample_context, **boxes["question"]),
        st.text_area("Candidates, one a line", height=100, **boxes["candidates"]),
        st.text_area("Context (optional)", height=70, **boxes["context"]),
    )


def _fetch_models(spec: PanelSpec) -> None:
    pool = ModelPool(stored.workspace())
    panel, slot = seat_panel(pool, spec, ""), st.empty()
    abilities = {member.model: pool.backend(member).capabilities for member in (*panel.members, *panel.detectives)}
    if deferred := [model for model, can in abilities.items() if can.deferred]:
        raise VoirdireError(f"“{deferred[0]}” answers later, in a file, so it cannot give a live verdict.")
    for state in fetch([model for model, can in abilities.items() if can.uses_machine]):
        with slot.container():
            muted(f"Fetching {state.model}. This happens once: {state.done // 10**6:,} of {state.total // 10**6:,} MB.")
            st.progress(state.done / max(state.total, 1))
    slot.empty()


@explaining_errors()
def show() -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        text, candidates, context = _type_question()
        asked = action("Get a verdict", primary=True)
    with right:
        panel = pick_panel(pick_set(), live=True)

    if not panel.collaborators:
        raise VoirdireError("Choose at least one collaborator.")

    def question() -> Question:
        lines = without_letters([line.strip() for line in candidates.splitlines() if line.strip()])
        return Question("live", text.strip(), lines, context=context.strip())

    if asked:
        st.session_state.pop(_REQUEST, None)
        typed = question()
        _fetch_models(panel)
        st.session_state[_REQUEST] = request_verdict(stored.workspace(), typed, panel)
    with left:
        show_estimate(lambda pool: seat_panel(pool, panel, "").answer([question()]))
    if _REQUEST in st.session_state:
        _verdict(st.session_state[_REQUEST])

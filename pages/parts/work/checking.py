"""A run's analyses as chains: making them, and finding them again."""

import streamlit as st

from voirdire.core.checked_runs import CheckedRun, analyses_id
from voirdire.core.panels.runs import Run
from voirdire.core.store.analyses import save_analyses
from voirdire.core.store.studies import study_with_id
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.frame import navigation, stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, flash

_USUAL_QUESTIONS = 60
_ABOUT = "Each analysis becomes a chain, which models or people judge a step at a time, without seeing the key."


def checked(run: Run) -> CheckedRun | None:
    """The whole `run` with the study of its analyses, if there is one."""
    name = study_with_id(stored.workspace(), stored.remembered(analyses_id, run))
    return stored.remembered(CheckedRun, run, stored.study(name)) if name else None


@explaining_errors()
def offer_chains(run: Run, found: CheckedRun | None) -> None:
    """The next step towards judged analyses for the whole `run`, of which this much was `found`."""
    with controls_row():
        if found and len(found.links) < len(found.study.trees):
            navigation.link("models", "Have a model judge the steps", tab="Run", on="study", study=found.study.name)
            navigation.link("data", "Have people judge them", tab="Collect", study=found.study.name)
        elif not found and any(one.analysis for name in run.collaborators for one in run.answers[name]):
            total = len(run.questions)
            box = kept("chain-questions", run.reference)
            limit = st.number_input("Questions to check", 1, total, min(_USUAL_QUESTIONS, total), 20, width=170, **box)
            if action("Judge the analyses step by step", help=_ABOUT):
                name = save_analyses(stored.workspace(), run, limit)
                flash(f"Stored the analyses as the study “{name}”. Choose who judges their steps.")
                navigation.go_to("models", tab="Run", on="study", study=name)

"""Run a panel on a split, or the whole pipeline from training to verdicts."""

from dataclasses import replace
from itertools import chain

import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.words import listing
from voirdire.models.jobs.kinds.pipeline import PipelineJob
from voirdire.models.jobs.kinds.run import RunJob
from voirdire.models.members import ModelPool
from voirdire.models.panel import PanelSpec, seat_panel
from voirdire.models.running import planned_passes
from voirdire.models.training.recipes import DEFAULT_PANEL_MODELS, PRESETS
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, muted
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.estimates import show_estimate
from voirdire.pages.parts.work.model_forms import offer_split, pick_limit, pick_panel, pick_set


def _pick_run(question_set: QuestionSet) -> PanelSpec:
    panel = pick_panel(question_set)
    splits = [split for split in ("dev", "test", "train") if question_set.split(split)]
    left, right = st.columns(2)
    about = "Try things out on dev, and run test once."
    split = left.selectbox("Split", splits, help=about, **kept("split", question_set.name))
    with right:
        limit = pick_limit()
    about = "Otherwise a local detective writes them on demand."
    write_reasons = st.checkbox("Write the detective's reasons now", help=about, **kept("write-reasons"))
    return replace(panel, split=split, limit=limit, settings=replace(panel.settings, write_reasons=write_reasons))


@explaining_errors()
def _offer_run(question_set: QuestionSet, spec: PanelSpec) -> None:
    if spec.collaborators:
        # What would stop the job is said here, before it starts.
        panel = seat_panel(ModelPool(stored.workspace()), spec, question_set.name, question_set.questions)
        passes = list(chain(*planned_passes(panel, question_set)))
        show_estimate([*spec.collaborators, *spec.zero_shot], lambda pool: replace(panel, pool=pool).work(passes))
    if action("Run this panel", primary=bool(spec.collaborators)):
        if not spec.collaborators:
            raise VoirdireError("Choose at least one collaborator, or run the quick pipeline.")
        jobs.start(RunJob(question_set.name, spec))


@explaining_errors()
def _offer_pipeline(question_set: QuestionSet, spec: PanelSpec) -> None:
    st.markdown("**Or do it all at once**")
    muted(
        f"Train a collaborator from each of {listing(DEFAULT_PANEL_MODELS)}, rank them on dev, and run the detective "
        "that is set here. On two cores this takes an hour or more."
    )
    if offer_split(question_set) and action("Run the quick pipeline", primary=not spec.collaborators):
        first, *others = DEFAULT_PANEL_MODELS
        jobs.start(PipelineJob(question_set.name, question_set.name, first, PRESETS["quick"], spec, others))


@explaining_errors()
def show() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        question_set = pick_set()
        spec = _pick_run(question_set)
        _offer_run(question_set, spec)
    with right:
        with st.container(border=True):
            _offer_pipeline(question_set, spec)
        jobs.watch([RunJob.job_kind, PipelineJob.job_kind])

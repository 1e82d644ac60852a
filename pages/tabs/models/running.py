"""Put models to work, as a panel on questions or as a judge of a study, and watch every job."""

from dataclasses import replace

import streamlit as st

from voirdire.core.panels.questions import QuestionSet
from voirdire.core.words import listing
from voirdire.models.jobs.kinds.pipeline import PipelineJob
from voirdire.models.jobs.kinds.run import RunJob
from voirdire.models.panel import PanelSpec
from voirdire.models.training.recipes import DEFAULT_PANEL_MODELS, PRESETS
from voirdire.pages.parts.frame import url
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.model_forms import offer_split, pick_limit, pick_panel, pick_set
from voirdire.pages.tabs.models import model_judges

_ON = {"questions": "A panel, on questions", "study": "A judge, on a study"}
FORMER_TABS = {"Run a panel": "questions", "Jobs": "questions", "Judge a study": "study", "Judge steps": "study"}
_PRESETS = ("demo", "quick", "thorough")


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


def _offer_pipeline(question_set: QuestionSet, spec: PanelSpec) -> None:
    with st.expander("Or train three collaborators first", expanded=not spec.collaborators):
        muted(f"One from each of {listing(DEFAULT_PANEL_MODELS)}. They then face the detective that is set above.")
        if offer_split(question_set):
            preset = st.segmented_control("Preset", _PRESETS, default="quick", required=True, **kept("pipeline-preset"))
            first, *others = DEFAULT_PANEL_MODELS
            job = PipelineJob(
                question_set.reference, question_set.name, first, PRESETS[preset or "quick"], spec, others
            )
            jobs.offer("Train three and run them", job, primary=not spec.collaborators)


def _panel() -> None:
    question_set = pick_set()
    spec = _pick_run(question_set)
    if spec.collaborators:
        jobs.offer("Run this panel", RunJob(question_set.reference, spec), primary=True)
    _offer_pipeline(question_set, spec)


def show() -> None:
    left, right = st.columns(2, gap="large")
    with left, explaining_errors():
        on = url.choice("on", _ON, FORMER_TABS.get(st.query_params.get("tab", "")))
        binding = url.binding("on", on)
        st.segmented_control(
            "What to run",
            list(_ON),
            format_func=_ON.__getitem__,
            required=True,
            label_visibility="collapsed",
            **binding,
        )
        (_panel if on == "questions" else model_judges.form)()
    with right, st.container(key="jobs-beside"):
        st.subheader("Jobs")
        if not jobs.watch(finished=10):
            notice("No job has run yet. One that you start goes on if you close this page.")

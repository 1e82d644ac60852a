"""Run a panel on a split, or the whole pipeline from training to verdicts."""

from dataclasses import asdict, replace

import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import SPLITS
from voirdire.models.panel import PanelSpec
from voirdire.models.training.recipes import DEFAULT_BASE_MODEL, PRESETS
from voirdire.pages.parts import jobs
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.model_forms import pick_limit, pick_panel, pick_set
from voirdire.pages.parts.text import explaining_errors, muted


def _pick_run(splits: list[str], panel: PanelSpec) -> PanelSpec:
    left, right = st.columns(2)
    split = left.selectbox("Split", splits, help="Try things out on dev, and run test once.")
    with right:
        limit = pick_limit()
    write_reasons = st.checkbox(
        "Write the detective's reasons now", help="Otherwise a local detective writes them on demand."
    )
    return replace(panel, split=split, limit=limit, settings=replace(panel.settings, write_reasons=write_reasons))


@explaining_errors()
def show() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        question_set = pick_set()
        splits = [split for split in (*SPLITS[1:], SPLITS[0]) if question_set.split(split)]
        panel = _pick_run(splits, pick_panel(question_set.name))
        with explaining_errors():
            if action("Run this panel", primary=bool(panel.collaborators)):
                if not panel.collaborators:
                    raise VoirdireError("Choose at least one collaborator, or run the quick pipeline.")
                jobs.start("run", {"set": question_set.name, "panel": asdict(panel)})
    with right:
        with st.container(border=True):
            st.markdown("**Or do it all at once**")
            muted(
                f"Train three collaborators from {DEFAULT_BASE_MODEL}, rank them on dev, and run the detective as set "
                "on the left. On two cores this can take most of an hour."
            )
            if action("Run the quick pipeline", primary=not panel.collaborators):
                spec = {"set": question_set.name, "name": question_set.name, "model": DEFAULT_BASE_MODEL}
                jobs.start("pipeline", {**spec, "recipe": asdict(PRESETS["quick"]), "panel": asdict(panel)})
        jobs.watch(["run", "pipeline"])

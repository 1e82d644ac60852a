"""Have a model judge the steps of a study."""

import streamlit as st

from voirdire.core.store.collaborators import list_collaborators
from voirdire.core.trees.cohort import JUDGED_BY, Selection
from voirdire.core.trees.coverage import judges_by_kind
from voirdire.pages.parts import jobs, stored
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.model_forms import pick_model
from voirdire.pages.parts.selection import pick_study
from voirdire.pages.parts.tables import table
from voirdire.pages.parts.text import explaining_errors, muted

_ROLES = {
    "Judge": "It sees one step at a time, exactly as a person would. Its judgments are marked model-labelled.",
    "Detective": "It also reads the judges' credences and explanations. It becomes a step rule, in no ensemble.",
}


@explaining_errors()
def show() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        study = pick_study()
        tuned = [
            collaborator.name for collaborator in list_collaborators(stored.workspace()) if not collaborator.opinions
        ]
        model = pick_model("Model", ["facebook/bart-large-mnli", *tuned])
        role = st.segmented_control("Role", list(_ROLES), default="Judge", required=True) or "Judge"
        muted(_ROLES[role])
        spec = {"study": study.name, "model": model, "detective": role == "Detective"}
        if role == "Detective":
            usual = Selection().resolved(study).panel or "both"
            spec["panel"] = st.selectbox("It reads", list(JUDGED_BY), list(JUDGED_BY).index(usual))
        depth = st.selectbox("Depth", study.depths, None, placeholder="Every depth")
        explain = st.checkbox("Ask for explanations", True, help="A classifier gives none.")
        if action("Start judging", primary=True):
            jobs.start("judge", {**spec, "depth": depth, "explain": explain, "prompt": None})
    with right:
        jobs.watch(["judge"])
        table(judges_by_kind(study), "judges-so-far", study.provenance)

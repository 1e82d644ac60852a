"""Have a model judge a study."""

from dataclasses import replace

import streamlit as st

from voirdire.core.store.collaborators import list_collaborators
from voirdire.core.studies.selection import JUDGED_BY, Selection
from voirdire.core.studies.study import Study
from voirdire.core.trees.coverage import judges_by_kind
from voirdire.models.backends.local.pace import CLASSIFIER
from voirdire.models.jobs.kinds.judge import JudgeJob
from voirdire.models.step_judges import judged_noun
from voirdire.models.step_prompts import STEP, asks_if_true, usual_instructions
from voirdire.pages.parts.controls.selection import pick_criterion, pick_study
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import muted
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.model_forms import pick_model

_ROLES = {
    "Judge": "It sees one {noun} at a time, exactly as a person would. Its judgments are marked model-labelled.",
    "Detective": "It also reads the judges' {answer}s and explanations, and so stays out of every ensemble.",
}


def _pick_job(study: Study) -> JudgeJob:
    tuned = [collaborator.name for collaborator in list_collaborators(stored.workspace()) if not collaborator.imported]
    model = pick_model("Model", [CLASSIFIER, *tuned] if asks_if_true(study.criterion) else tuned)
    role = st.segmented_control("Role", list(_ROLES), default="Judge", required=True, **kept("judge-role")) or "Judge"
    noun, panel, depth = judged_noun(study), None, None
    muted(_ROLES[role].format(noun=noun, answer=study.scale.noun))
    if role == "Detective":
        usual = list(JUDGED_BY).index(Selection().resolved(study).panel or "both")
        panel = st.selectbox("It reads", list(JUDGED_BY), usual, **kept("judge-panel", study.name))
    if len(study.depths) > 1:
        depth = st.selectbox("Depth", study.depths, None, placeholder="Every depth", **kept("judge-depth", study.name))
    explain = st.checkbox("Ask for explanations", True, help="A classifier gives none.", **kept("judge-explain"))
    with st.expander("Instructions and name"):
        instructions = usual_instructions(study)
        about = (
            f"The {noun} follows these words, or stands where they say {STEP}. Other instructions make another judge."
        )
        typed = st.text_area("Instructions", instructions, 130, help=about, **kept("judge-prompt", instructions))
        name = st.text_input("Judge's name", placeholder="From the model's", **kept("judge-name"))
    prompt = None if typed.strip() == instructions else typed.strip()
    job = JudgeJob(study.name, model, explain, depth, role == "Detective", panel, prompt, name.strip() or None)
    return replace(job, criterion=study.criterion.name or None)


def form() -> None:
    study = pick_criterion(pick_study())
    jobs.offer("Start judging", _pick_job(study), primary=True)
    if study.judges:
        table(judges_by_kind(study), "judges-so-far", study.provenance)
    else:
        muted("Nobody has judged this study yet.")

"""Have a model judge a study."""

from dataclasses import replace

import streamlit as st

from voirdire.core.formats.rubric_file import read_rubric
from voirdire.core.store.checking import save_rubric
from voirdire.core.store.collaborators import list_collaborators
from voirdire.core.studies.selection import JUDGED_BY, Selection
from voirdire.core.studies.study import Study
from voirdire.core.trees.coverage import judges_by_kind
from voirdire.models.backends.local.pace import CLASSIFIER
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.kinds.judge import JudgeJob
from voirdire.models.step_judges import assign_steps, judged_noun
from voirdire.models.step_prompts import STEP, asks_if_true, usual_instructions
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.controls.selection import controls_row, pick_criterion, pick_study
from voirdire.pages.parts.display.tables import download, table
from voirdire.pages.parts.frame import stored, url
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, flash, muted, notice
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.model_forms import pick_model
from voirdire.pages.parts.work.rubric_form import pick_rubric

_TRIED = 5
_ROLES = {
    "Judge": "It sees one {noun} at a time, exactly as a person would. Its judgments are marked model-labelled.",
    "Detective": "It also reads the judges' {answer}s and explanations, and so stays out of every ensemble.",
    "Whole trees": "It reads all steps of a tree at once, and judges the root. Reliability compares it with the panel.",
}


def _pick_job(study: Study) -> JudgeJob:
    tuned = [collaborator.name for collaborator in list_collaborators(stored.workspace()) if not collaborator.imported]
    rubric = pick_rubric(study)
    model = pick_model("Model", [CLASSIFIER, *tuned] if asks_if_true(study.criterion) and not rubric else tuned)
    roles = list(_ROLES)[: 2 if study.is_flat or study.has_chains or rubric else 3]
    role = st.segmented_control("Role", roles, default="Judge", required=True, **kept("judge-role", *roles)) or "Judge"
    noun, panel, depth = judged_noun(study), None, None
    muted(_ROLES[role].format(noun=noun, answer=study.scale.noun))
    if role == "Detective":
        usual = list(JUDGED_BY).index(Selection().resolved(study).panel or "both")
        panel = st.selectbox("It reads", list(JUDGED_BY), usual, **kept("judge-panel", study.name))
    if len(study.depths) > 1:
        depth = st.selectbox("Depth", study.depths, None, placeholder="Every depth", **kept("judge-depth", study.name))
    explain = st.checkbox("Ask for explanations", True, help="A classifier gives none.", **kept("judge-explain"))
    with st.expander("Instructions and name"):
        instructions = STEP if rubric else usual_instructions(study)
        about = (
            f"The {noun} follows these words, or stands where they say {STEP}. Other instructions make another judge."
        )
        typed = st.text_area("Instructions", instructions, 130, help=about, **kept("judge-prompt", instructions))
        name = st.text_input("Judge's name", placeholder="From the model's", **kept("judge-name"))
    prompt = None if typed.strip() == instructions else typed.strip()
    job = JudgeJob(study.name, model, explain, depth, role == "Detective", panel, prompt, name.strip() or None)
    job = replace(job, whole_trees=role == "Whole trees")
    return replace(job, rubric=rubric, criterion=None if rubric else study.criterion.name or None)


def _offer(job: JudgeJob) -> None:
    workspace = stored.workspace()
    work = assign_steps(Rehearsal(workspace), stored.study(job.study), replace(job, limit=1))
    for note in work.notes:
        notice(note, "warning")
    with st.expander("The exact prompt", expanded=job.rubric is not None):
        for text in work.preview():
            st.code(text, None, wrap_lines=True)
        muted(
            f"For the next {judged_noun(work.study)} that “{work.name}” has not judged."
            if work.views
            else "None is left."
        )
    first, second = st.columns(2)
    with first:
        jobs.offer(f"Try it on {_TRIED} {judged_noun(work.study)}s", replace(job, limit=_TRIED))
    with second:
        jobs.offer("Start judging", job, primary=True)
    if job.rubric:
        with controls_row():
            if action("Save the rubric", help="People who judge or check this study then read it too."):
                url.update(criterion=save_rubric(workspace, job.study, read_rubric(job.rubric)))
                flash("The rubric is stored with the study.")
                st.rerun()
            download("As a file", f"{work.study.criterion.label}.yaml", job.rubric.encode, "rubric", quiet=True)


def form() -> None:
    study = pick_criterion(pick_study())
    with explaining_errors():
        job = _pick_job(study)
        if job.rubric or (study.steps["claim"] != "").any():
            _offer(job)
        else:
            notice(
                f"The {judged_noun(study)}s have no claim text. Choose a rubric, to show a model their other columns."
            )
    if study.judges:
        table(judges_by_kind(study), "judges-so-far", study.provenance)
    else:
        muted("Nobody has judged this study yet.")

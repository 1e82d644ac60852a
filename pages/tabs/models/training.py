"""Train a collaborator, and see the set's collaborators ranked."""

from itertools import count
from operator import attrgetter
from pathlib import PurePath

import streamlit as st

from voirdire.core.documents import typed
from voirdire.core.errors import CannotCompute
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import SPLITS, Question, QuestionSet
from voirdire.core.report.tables import collaborators_table
from voirdire.core.report.verdicts import opinions_html
from voirdire.core.store.collaborators import (
    Collaborator,
    adapter_archive,
    delete_collaborator,
    find_collaborator,
    list_collaborators,
)
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.opinions import collaborators_for
from voirdire.core.store.question_sets import set_versions
from voirdire.models.jobs.kinds.train import TrainJob, ZeroShotJob
from voirdire.pages.parts.controls.actions import action, confirmed_deletion, download_dataset
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.tables import download, table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.model_forms import offer_split, pick_limit, pick_model, pick_set
from voirdire.pages.parts.work.recipe_form import pick_recipe

_DEMO_SET = "comve"


@explaining_errors()
def _form(question_set: QuestionSet) -> None:
    model, recipe = pick_model("Base model"), pick_recipe()
    taken = {collaborator.name for collaborator in list_collaborators(stored.workspace())}
    free = next(name for number in count(1) if (name := f"{PurePath(model).name[:80]}-{number}") not in taken)
    left, right = st.columns(2)
    name = left.text_input("Name", placeholder=free, **kept("collaborator-name")).strip() or free
    with right:
        limit = pick_limit("Dev questions at most", recipe.dev_questions)
    if offer_split(question_set):
        jobs.offer("Train", TrainJob(question_set.reference, name, model, recipe, limit), primary=True)
    if question_set.labelled("dev"):
        about = "Score the model, or an endpoint, zero-shot on dev."
        jobs.offer("Add without tuning", ZeroShotJob(question_set.reference, name, model, recipe, limit), help=about)


def _offer_demo_set(question_set: QuestionSet) -> None:
    if question_set.name == _DEMO_SET:
        return
    muted("For a live demo, choose the preset demo on ComVE, which a model learns in a few steps.")
    if _DEMO_SET not in set_versions(stored.workspace()) and action("Get ComVE", icon=":material/download:"):
        download_dataset(_DEMO_SET)


def _samples(chosen: Collaborator) -> None:
    """One dev question, as the model answered it before tuning and after."""
    samples = chosen.report.get("samples", [])
    labels = [
        f"{one['kind']} ({one['count']:,})" if "kind" in one else f"Question {number}"
        for number, one in enumerate(samples, 1)
    ]
    if not samples:
        return
    about = "Each shows the first dev question of its kind."
    label = st.segmented_control(
        "Dev questions", labels, default=labels[0], required=True, help=about, **kept("sample", chosen.id)
    )
    sample = samples[labels.index(label or labels[0])]
    headings = {"before": "Before tuning", "opinion": "After tuning" if chosen.adapter else "Untuned"}
    opinions = {heading: Opinion.from_dict(sample[key]) for key, heading in headings.items() if key in sample}
    st.html(str(opinions_html(typed(Question, sample["question"]), chosen.name, opinions)))


@explaining_errors()
def _ranking(question_set: QuestionSet, already_shown: str) -> None:
    workspace = stored.workspace()
    st.subheader("Collaborators, best on dev first")
    # Those of a deleted set, or of a file that a command trained on, would otherwise be listed nowhere.
    others = set(set_versions(workspace)) - {question_set.name}
    strays = [c for c in list_collaborators(workspace) if c.set_name not in others]
    found = {c.name: c for c in (*strays, *collaborators_for(workspace, question_set))}
    collaborators = {member.name: member for member in sorted(found.values(), key=attrgetter("dev_rank"))}
    if not collaborators:
        raise CannotCompute("This set has no collaborators yet. Press Train to make the first.")
    table(collaborators_table(collaborators.values()), "collaborators", question_set.label)
    for collaborator in collaborators.values():
        for warning in collaborator.report.get("warnings", ()):
            notice(f"{collaborator.name}: {warning}", "warning")
    with controls_row():
        chosen = collaborators[
            st.selectbox("Collaborator", list(collaborators), width=320, **kept("sampled", question_set.name))
        ]
        if chosen.adapter and not is_demo():
            download("Adapter", f"{chosen.name}.zip", lambda: adapter_archive(workspace, chosen))
        owned = "its opinions on every set" if chosen.imported else "its adapter"
        consequence = f"This deletes “{chosen.name}” and {owned}. Runs that it took part in stay."
        confirmed_deletion(
            "Delete",
            consequence,
            lambda: delete_collaborator(workspace, chosen.name),
            f"Deleted “{chosen.name}”.",
            chosen.id,
        )
    if chosen.name != already_shown:
        _samples(chosen)


def show() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        question_set = pick_set()
        _form(question_set)
    with right:
        sizes = ", ".join(f"{len(question_set.split(split)):,} {split}" for split in SPLITS)
        muted(f"{question_set.label}: {sizes} questions. {question_set.credit}")
        kinds = (TrainJob.job_kind, ZeroShotJob.job_kind)
        if not jobs.watch(kinds):
            notice("Press Train, and the loss curve appears here. The job goes on if you close this page.")
        latest = next((job.result for job in list_jobs(stored.workspace()) if job.kind in kinds), None)
        if made := latest and find_collaborator(stored.workspace(), latest["name"]):
            _samples(made)
        else:
            _offer_demo_set(question_set)
    _ranking(question_set, made.name if made else "")

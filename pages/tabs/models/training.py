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
from voirdire.core.report.verdicts import opinion_html
from voirdire.core.store.collaborators import (
    adapter_archive,
    delete_collaborator,
    list_collaborators,
    require_free_name,
)
from voirdire.core.store.opinions import collaborators_for
from voirdire.core.store.question_sets import set_versions
from voirdire.models.jobs.kinds.train import TrainJob, ZeroShotJob
from voirdire.models.training.collaborator import untuned
from voirdire.pages.parts.controls.actions import action, confirmed_deletion
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.tables import download, table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.estimates import show_estimate
from voirdire.pages.parts.work.model_forms import offer_split, pick_limit, pick_model, pick_set
from voirdire.pages.parts.work.recipe_form import pick_recipe


@explaining_errors()
def _form(question_set: QuestionSet) -> None:
    model, recipe = pick_model("Base model"), pick_recipe()
    taken = {collaborator.name for collaborator in list_collaborators(stored.workspace())}
    free = next(name for number in count(1) if (name := f"{PurePath(model).name[:80]}-{number}") not in taken)
    left, right = st.columns(2)
    name = left.text_input("Name", placeholder=free, **kept("collaborator-name")).strip() or free
    with right:
        limit = pick_limit("Dev questions at most")
    can_train, about = offer_split(question_set), "Score the model, or an endpoint, zero-shot on dev."
    if question_set.labelled("dev"):
        member = untuned(name, model, question_set, recipe)
        show_estimate([model], lambda pool: pool.opinions(member, question_set.labelled("dev", limit)))
    with controls_row():
        pressed = {
            TrainJob: can_train and action("Train", primary=True),
            ZeroShotJob: bool(question_set.labelled("dev")) and action("Add without tuning", help=about),
        }
    for kind in (kind for kind in pressed if pressed[kind]):
        require_free_name(stored.workspace(), name)
        jobs.start(kind(question_set.name, name, model, recipe, limit))


@explaining_errors()
def _ranking(question_set: QuestionSet) -> None:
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
    samples = chosen.report.get("samples", [])
    for column, sample in zip(st.columns(len(samples) or 1, gap="medium"), samples, strict=False):
        question, opinion = typed(Question, sample["question"]), Opinion.from_dict(sample["opinion"])
        column.html(str(opinion_html(question, chosen.name, opinion)))


def show() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        question_set = pick_set()
        _form(question_set)
    with right:
        sizes = ", ".join(f"{len(question_set.split(split)):,} {split}" for split in SPLITS)
        muted(f"{question_set.label}: {sizes} questions. {question_set.credit}")
        if not jobs.watch(["train", "zero-shot"]):
            notice("Press Train, and the loss curve appears here. The job goes on if you close this page.")
    _ranking(question_set)

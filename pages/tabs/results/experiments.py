"""A launcher and a table for each experiment on how collaborators are asked and trained."""

import streamlit as st

from voirdire.core.report.tables import experiment_table
from voirdire.core.store.runs import list_experiments
from voirdire.core.words import count
from voirdire.models.backends.endpoints import endpoint_and_model
from voirdire.models.experiments import run_experiment
from voirdire.models.jobs.kinds.experiment import ExperimentJob
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice, paragraph
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.estimates import show_estimate
from voirdire.pages.parts.work.model_forms import offer_split, pick_limit, pick_model, pick_set
from voirdire.pages.parts.work.recipe_form import pick_recipe

_QUESTIONS = {
    "order": "Does an answer get better when the model writes its analysis first? This tunes a model in both orders, "
    "and scores both on dev.",
    "prompting": "Is it better to show a model all candidates at once, or to ask yes or no of each? "
    "This scores both on dev, zero-shot and tuned.",
    "analysis": "Does learning to explain make the answers better? This tunes a model with and without the analysis, "
    "and scores both on dev. An endpoint is compared zero-shot.",
}


@explaining_errors()
def _form(kind: str) -> None:
    question_set, model, recipe = pick_set(), pick_model("Model"), pick_recipe()
    limit = pick_limit("Dev questions at most")
    can_do_without_tuning = kind == "prompting" or (kind == "analysis" and endpoint_and_model(model))
    is_ready = (can_do_without_tuning and question_set.labelled("dev")) or offer_split(question_set)
    if is_ready:
        show_estimate([model], lambda pool: run_experiment(pool, kind, question_set, model, recipe, limit))
    if is_ready and action("Compare", primary=True):
        jobs.start(ExperimentJob(kind, question_set.name, model, recipe, limit))


@explaining_errors()
def show(kind: str) -> None:
    """The tab of the experiment of this `kind`."""
    paragraph(_QUESTIONS[kind])
    left, right = st.columns([1, 2], gap="large")
    with left:
        _form(kind)
    with right:
        results = list_experiments(stored.workspace(), kind)
        for number, result in enumerate(results, 1):
            muted(f"{result['model']} on {count(result['questions'], 'dev question')} of {result['set']}")
            table(experiment_table(result), f"{kind}-{number}", result["set"])
        if not jobs.watch([ExperimentJob.job_kind], spec={"kind": kind}) and not results:
            notice("Nothing has been compared yet. Press Compare, and the table appears here.")

"""A launcher and a table for each of the CLUEDO paper's side questions."""

from dataclasses import asdict, replace

import streamlit as st

from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.panels.comparison import method_scores, stability_table
from voirdire.core.report.tables import experiment_table
from voirdire.core.store.collaborators import find_collaborator
from voirdire.core.store.runs import list_experiments
from voirdire.core.words import listing
from voirdire.models.panel import PanelSpec
from voirdire.pages.parts import jobs, stored
from voirdire.pages.parts.actions import action
from voirdire.pages.parts.model_forms import describe_run, pick_limit, pick_model, pick_recipe, pick_run, pick_set
from voirdire.pages.parts.selection import controls_row
from voirdire.pages.parts.tables import table
from voirdire.pages.parts.text import explaining_errors, muted, notice, paragraph

_QUESTIONS = {
    "prompting": "Is it better to show a model all candidates at once, or to ask yes or no of each? "
    "This scores both on dev, zero-shot and tuned.",
    "analysis": "Does learning to explain make the answers better? This tunes a model with and without the analysis, "
    "and scores both on dev. An endpoint is compared zero-shot.",
}


@explaining_errors()
def show(kind: str) -> None:
    paragraph(_QUESTIONS[kind])
    left, right = st.columns([1, 2], gap="large")
    with left:
        spec = {"set": pick_set().name, "model": pick_model("Model"), "recipe": asdict(pick_recipe())}
        limit = pick_limit("Dev questions at most")
        if action("Compare", primary=True):
            jobs.start("experiment", {**spec, "kind": kind, "dev_limit": limit})
    with right:
        results = list_experiments(stored.workspace(), kind)
        for number, result in enumerate(results, 1):
            muted(f"{result['model']} on {result['questions']:,} dev questions of {result['set']}")
            table(experiment_table(result), f"{kind}-{number}", result["set"])
        if not results:
            notice("Nothing has been compared yet. Press Compare, and the table appears here.")
        jobs.watch(["experiment"])


@explaining_errors()
def stability() -> None:
    paragraph(
        "Would the panel say the same again? Repeats ask an endpoint afresh. Local models decode greedily and are "
        "deterministic, so their test is to shuffle the order of collaborators and of candidates."
    )
    with controls_row():
        run = pick_run()
        repeats = st.number_input("Repeats", 1, 50, 5, width=130)
        shuffles = st.number_input("Shuffles", 0, 50, 2, width=130)
        pressed = action("Measure stability", primary=True)
    describe_run(run)
    if pressed:
        with explaining_errors():
            absent = [name for name in run.collaborators if not find_collaborator(stored.workspace(), name)]
            if run.name in EMBEDDED_RUNS and absent:
                raise VoirdireError(
                    f"This run was recorded without its adapters ({listing(absent)}). Run the quick pipeline first."
                )
            panel = PanelSpec.from_dict({name: value for name, value in run.settings.items() if name != "recipes"})
            again = replace(panel, collaborators=run.collaborators, repeats=repeats, shuffles=shuffles)
            jobs.start("run", {"set": run.set_name, "panel": asdict(again)})
    with explaining_errors():
        table(stability_table(run), "stability", run.title)
        if baseline := method_scores(run).get("no_reading", {}).get("f1_macro"):
            muted(f"The no-reading baseline's macro F1 is {baseline:.3f}.")
    jobs.watch(["run"])

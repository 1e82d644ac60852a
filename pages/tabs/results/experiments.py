"""The CLUEDO paper's three questions: its figures, the recorded ones and the user's own, and how to make more."""

import streamlit as st

from voirdire.core.charts.methods import contrasts_chart
from voirdire.core.examples import EMBEDDED_RUNS, OPENING_RUN, recorded_experiments
from voirdire.core.panels import paper
from voirdire.core.panels.contrasts import CONDITIONS, RECORDED, YOURS, contrast_frame
from voirdire.core.report.experiments import beside_the_paper, contrast_finding, contrast_table, seed_table
from voirdire.core.report.findings import does_the_detective_help, how_stable, provenance
from voirdire.core.store.runs import list_experiments
from voirdire.models.backends.endpoints import endpoint_and_model
from voirdire.models.jobs.kinds.experiment import ExperimentJob
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import navigation, stored, url
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.stored import remembered
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.model_forms import offer_split, pick_limit, pick_model, pick_set
from voirdire.pages.parts.work.recipe_form import pick_recipe

_HEADINGS = {
    "prompting": "RQ1. Is it better to show all candidates at once than to ask yes or no of each?",
    "analysis": "RQ2. Does learning to explain make the answers better?",
    "order": "And does it matter whether the analysis comes before the answer?",
}


def _contrasts(kind: str) -> None:
    results = {YOURS: list_experiments(stored.workspace(), kind), RECORDED: recorded_experiments(kind)}
    frame, every = contrast_frame(kind, results), [*results[YOURS], *results[RECORDED]]
    st.subheader(_HEADINGS[kind])
    left, right = st.columns([2, 1], gap="large")
    with left:
        chart(" against ".join(CONDITIONS[kind]).capitalize(), contrasts_chart(kind, frame), kind)
    with right:
        notice(contrast_finding(kind, frame))
    with st.expander("The figures, and the commands that remake them"):
        table(contrast_table(kind, frame), kind)
        if len(seeds := seed_table(every)):
            table(seeds, f"{kind}-seeds")
        st.code("\n".join(result["command"] for result in every if "command" in result), None, wrap_lines=True)


def _detective() -> None:
    run = EMBEDDED_RUNS[OPENING_RUN]()
    st.subheader("RQ3. Is the detective better than its collaborators, and steadier than alone?")
    left, right = st.columns([2, 1], gap="large")
    with left:
        table(remembered(beside_the_paper, run), "beside-the-paper", run.title)
        muted(f"Macro F1 ± its standard deviation over repeats; the paper has five. Here: {provenance(run)}")
        navigation.link("results", "Every method, and where the opinions help", run=run.name, tab="Methods")
    with right:
        notice(f"{remembered(does_the_detective_help, run)} {remembered(how_stable, run)}")
    with st.expander("The command that remakes it"):
        st.code(run.command, None, wrap_lines=True)


@explaining_errors()
def _form() -> None:
    kind = url.select(
        "Compare", "compare", list(CONDITIONS), format_func=lambda kind: " against ".join(CONDITIONS[kind])
    )
    question_set, model, recipe = pick_set(), pick_model("Model"), pick_recipe()
    left, right = st.columns(2)
    with left:
        limit = pick_limit("Dev questions at most", recipe.dev_questions)
    seeds = right.number_input("Seeds", 1, 10, help="Each condition is tuned this many times.", **kept("seeds"))
    zero_shot = kind == "prompting" and st.checkbox("Zero-shot only", **kept("zero-shot"))
    can_do_without_tuning = kind == "prompting" or (kind == "analysis" and endpoint_and_model(model))
    if (can_do_without_tuning and question_set.labelled("dev")) or offer_split(question_set):
        job = ExperimentJob(kind, question_set.reference, model, recipe, limit, seeds, zero_shot)
        jobs.offer("Compare", job, primary=True)


def show() -> None:
    muted(
        f"Blue: recorded here, on dev questions, with paired 95% intervals. Grey: {paper.SOURCE}, with larger models "
        "and no intervals. An interval covers the choice of questions, and not the luck of training."
    )
    for kind in CONDITIONS:
        _contrasts(kind)
    _detective()
    st.subheader("Make a comparison of your own")
    left, right = st.columns([2, 3], gap="large")
    with left:
        _form()
    with right:
        if not jobs.watch([ExperimentJob.job_kind]):
            muted("Its result joins the charts above, in green.")

"""Whether a run's panel would say the same again."""

import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.examples import EMBEDDED_RUNS
from voirdire.core.panels.comparison import require_complete
from voirdire.core.panels.runs import Run
from voirdire.core.report.tables import stability_table
from voirdire.models.jobs.kinds.stability import StabilityJob
from voirdire.models.members import ModelPool
from voirdire.models.running import further_passes, reseated
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, paragraph
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.estimates import show_estimate
from voirdire.pages.parts.work.run_forms import describe_run, pick_run


@explaining_errors()
def _measure(run: Run, repeats: int, shuffles: int) -> None:
    if run.name in EMBEDDED_RUNS:
        raise CannotCompute(
            "This run was recorded elsewhere, and its models are not here. Run a panel of your own under Models, and "
            "measure that."
        )
    if set(run.collaborators) <= set(run.imported) and not run.zero_shot:
        raise CannotCompute("All of this run's opinions were imported, so there is no model to ask again.")
    if repeats < 2 and not shuffles:
        raise CannotCompute("One repeat is the run itself. Ask for at least two repeats, or one shuffle.")
    require_complete(run)
    reseated(ModelPool(stored.workspace()), run)  # so that a refusal shows here, and not as a failed job
    jobs.start(StabilityJob(run.name, repeats, shuffles))


@explaining_errors()
def show() -> None:
    paragraph(
        "Would the panel say the same again? Repeats ask an endpoint afresh. Local models decode greedily and are "
        "deterministic, so their test is to shuffle the order of collaborators and of candidates."
    )
    with controls_row():
        run = pick_run()
        repeats = st.number_input("Repeats", 1, 50, 5, width=130, **kept("repeats"))
        shuffles = st.number_input("Shuffles", 0, 50, 2, width=130, **kept("shuffles"))
        pressed = action("Measure stability", primary=True, help="The further passes are added to this run.")
    describe_run(run)
    if run.name not in EMBEDDED_RUNS and not run.server_failures:
        asked = [name for name in (*run.collaborators, *run.zero_shot.values()) if name not in run.imported]
        show_estimate(asked, lambda pool: further_passes(reseated(pool, run), run, repeats, shuffles))
    if pressed:
        _measure(run, repeats, shuffles)
    if not run.server_failures:
        with explaining_errors():
            table(stored.remembered(stability_table, run), "stability", run.title)
    jobs.watch([StabilityJob.job_kind], spec={"run": run.name})

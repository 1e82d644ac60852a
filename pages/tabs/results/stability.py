"""Whether a run's panel would say the same again."""

import streamlit as st

from voirdire.core.errors import CannotCompute
from voirdire.core.panels.runs import Run
from voirdire.core.report.findings import how_stable
from voirdire.core.report.tables import stability_table
from voirdire.models.jobs.kinds.stability import StabilityJob
from voirdire.pages.parts.controls.selection import controls_row
from voirdire.pages.parts.display.tables import table
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.inputs import kept
from voirdire.pages.parts.frame.text import explaining_errors, notice, paragraph
from voirdire.pages.parts.work import jobs
from voirdire.pages.parts.work.run_forms import describe_run, pick_run


@explaining_errors()
def _offer(run: Run) -> None:
    if not run.id:
        raise CannotCompute(
            "This run was recorded elsewhere, and its models are not here. To ask again, run a panel of your own."
        )
    if set(run.collaborators) <= set(run.imported) and not run.zero_shot:
        raise CannotCompute("All of this run's opinions were imported, so there is no model to ask again.")
    with controls_row():
        repeats = st.number_input("Repeats", 1, 50, 5, width=130, **kept("repeats"))
        shuffles = st.number_input("Shuffles", 0, 50, 2, width=130, **kept("shuffles"))
    if repeats < 2 and not shuffles:
        raise CannotCompute("One repeat is the run itself. Ask for at least two repeats, or one shuffle.")
    about = "The further passes are added to this run."
    jobs.offer("Measure stability", StabilityJob(run.id, repeats, shuffles), primary=True, help=about)


@explaining_errors()
def show() -> None:
    paragraph(
        "Would the panel say the same again? Repeats ask an endpoint afresh. Local models decode greedily and are "
        "deterministic, so their test is to shuffle the order of collaborators and of candidates."
    )
    with controls_row():
        run = pick_run()
    describe_run(run)
    if not run.server_failures:
        if finding := stored.remembered(how_stable, run):
            notice(finding)
        with explaining_errors():
            table(stored.remembered(stability_table, run), "stability", run.title)
        _offer(run)
    jobs.watch([StabilityJob.job_kind], spec={"run": run.reference})

"""Starting jobs from a page, and watching them."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st

from voirdire.core.charts.methods import loss_chart
from voirdire.core.errors import VoirdireError
from voirdire.core.store.jobs import ACTIVE, CANCELLABLE, PAUSED, RESUMABLE, Job, job_losses, list_jobs, log_tail
from voirdire.core.store.references import names_by_id
from voirdire.core.words import count, duration, percent
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.control import cancel_job, resume_job, start_job
from voirdire.models.jobs.kinds import read_spec
from voirdire.models.jobs.spec import JobSpec
from voirdire.pages.parts.controls.actions import action
from voirdire.pages.parts.display.components import chart
from voirdire.pages.parts.frame import navigation, stored
from voirdire.pages.parts.frame.access import is_demo
from voirdire.pages.parts.frame.text import explaining_errors, muted, notice, paragraph
from voirdire.pages.parts.work.batches import batch_controls
from voirdire.pages.parts.work.estimates import show_estimate
from voirdire.pages.parts.work.judged import show_judged

_POLL_SECONDS = 2


def offer(label: str, spec: JobSpec[Any], **settings: Any) -> None:
    """A button with this `label` that starts the job of a `spec`, and how long that takes. `settings` are its own."""
    with st.container(gap="xsmall"), explaining_errors():
        if action(label, **settings):
            spec.rehearse(Rehearsal(stored.workspace()))  # so that a refusal shows here, and not as a failed job
            start_job(stored.workspace(), spec)
            st.rerun()
        show_estimate(spec.rehearse)


def _outcome(job: Job) -> None:
    result = job.result or {}
    if "methods" in result and result.get("run_id") not in names_by_id(stored.workspace(), "run"):
        muted("Its run has been deleted.")
    elif "methods" in result:
        with st.container(horizontal=True):
            navigation.link("models", "Read the verdicts", run=result["run_id"])
            navigation.link("results", "Compare the methods", run=result["run_id"])
    elif job.kind == "train":
        before, after = (percent(result[key]["question_accuracy"]) for key in ("dev_before", "dev_after"))
        paragraph(f"On {count(result['dev_questions'], 'dev question')}: {before} right before tuning, {after} after.")
    elif job.kind in ("judge", "draft"):
        muted(read_spec(job.kind, job.spec).describe(result))
        for warning in result.get("warnings", ()):
            notice(warning, "warning")
        if job.kind == "judge":
            show_judged(result, job.spec.get("limit") is not None)
        else:
            navigation.link("models", "Have a model judge it", tab="Run", on="study", study=result["study"])


def _buttons(job: Job) -> None:
    workspace = stored.workspace()
    if job.state in CANCELLABLE and action("Cancel", key=f"cancel-{job.id}"):
        cancel_job(workspace, job.id)
        st.rerun()
    if job.state in RESUMABLE and action("Resume", key=f"resume-{job.id}"):
        resume_job(workspace, job.id)
        st.rerun()
    about = "Go on without the requests that are still unanswered or fail once more. They are never scored."
    if job.state in PAUSED and action("Finish without them", key=f"skip-{job.id}", help=about):
        resume_job(workspace, job.id, skip_failed=True)
        st.rerun()


def job_card(job: Job) -> None:
    """A `job`'s state, and whatever can be done with it next."""
    workspace = stored.workspace()
    with st.container(border=True, key=f"job-{job.id}"), explaining_errors():
        with st.container(horizontal=True, vertical_alignment="center"):
            paragraph(f"Job {job.id}, {job.state}: {job.title}")
            _buttons(job)
        if job.state in ACTIVE:
            st.progress(min(1.0, job.done / job.total) if job.total else 0.0)
        if job.error:
            notice(job.error, "warning" if job.state == "incomplete" else "error")
        elif job.position:
            muted(job.position + (f" · about {duration(job.seconds_left)} left" if job.seconds_left else ""))
        if job.state in RESUMABLE and not is_demo():
            with suppress(VoirdireError):  # whatever stopped it has been said above
                read_spec(job.kind, job.spec).rehearse(pool := Rehearsal(workspace))
                muted(f"If resumed: {pool.estimate.describe()}")
        if len(losses := job_losses(workspace, job.id)):
            chart("Loss", loss_chart(losses), f"loss-{job.id}")
        if job.state == "done":
            _outcome(job)
        if is_demo():  # a log names folders on the server
            return
        if job.state == "awaiting":
            with explaining_errors():
                batch_controls(job)
        with st.expander("Log"):
            st.code(log_tail(workspace, job.id), None, height=160, wrap_lines=True)


def watch(kinds: Collection[str] | None = None, finished: int = 1, spec: Mapping[str, Any] | None = None) -> bool:
    """A card for each of a tab's own jobs that is under way, and for its latest ones. Returns whether there was any.

    Args:
        kinds: The kinds of job that are the tab's own; by default all.
        finished: How many of the latest jobs to show whatever their state.
        spec: Values that a job's spec must have to be the tab's own.
    """

    def own_jobs() -> list[Job]:
        return [
            job
            for job in list_jobs(stored.workspace())
            if (kinds is None or job.kind in kinds) and all(job.spec.get(k) == v for k, v in (spec or {}).items())
        ]

    jobs = own_jobs()
    active = {job.id for job in jobs if job.state in ACTIVE}
    shown = {job.id for job in jobs if job.state in (*ACTIVE, *PAUSED)} | {job.id for job in jobs[:finished]}

    @st.fragment(run_every=_POLL_SECONDS if active else None)
    def cards() -> None:
        now = own_jobs()
        if {job.id for job in now if job.state in ACTIVE} != active:
            st.rerun()  # the rest of the page shows what the job made
        for job in now:
            if job.id in shown:
                job_card(job)

    cards()
    return bool(shown)

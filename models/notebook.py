"""Having a model judge a study, from a notebook. This lies outside `voirdire.core`, which talks to no model."""

from pathlib import Path
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.lookup import open_study, stored_study_name
from voirdire.core.store.workspace import Workspace
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.control import start_job
from voirdire.models.jobs.kinds.judge import JudgeJob
from voirdire.models.jobs.worker import work_job
from voirdire.models.step_judges import assign_steps


def _text(rubric: str | Path | None) -> str | None:
    return rubric if rubric is None or "\n" in str(rubric) else Source.open(rubric).text  # type: ignore[return-value]


def preview(
    study: str | Path, model: str, rubric: str | Path | None = None, limit: int = 1, **choices: Any
) -> list[str]:
    """The exact prompts that `judge` would send for the next `limit` items. Nothing is sent or stored."""
    found = open_study(workspace := Workspace(), str(study))
    job = JudgeJob(found.name, model, rubric=_text(rubric), limit=limit, **choices)
    return assign_steps(Rehearsal(workspace), found, job).preview(limit)


def judge(study: str | Path, model: str, rubric: str | Path | None = None, **choices: Any) -> dict[str, Any]:
    """Add a `model`'s judgments to a stored `study`, or to a file, which is imported first, as `voirdire judge` does.

    `rubric` is a YAML file, or its text. `choices` are the command's flags, such as `limit`, `name` and `explain`.
    The result has the keys of its `--json`.
    """
    workspace = Workspace()
    spec = JudgeJob(stored_study_name(workspace, str(study)), model, rubric=_text(rubric), **choices)
    job = work_job(workspace, start_job(workspace, spec, here=True))
    if job.state not in ("done", "awaiting"):
        raise VoirdireError(f"Job {job.id} is {job.state}. {job.error} To go on: voirdire jobs resume {job.id}")
    return dict(job.result or {}) if job.state == "done" else {"job": job.id, "state": job.state}

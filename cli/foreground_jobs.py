"""A command that runs models is a job, worked in the foreground, so it can be resumed like any other."""

import json
from typing import Any

import pandas as pd

from voirdire.cli.output import show, warn
from voirdire.core.errors import VoirdireError
from voirdire.core.lookup import set_reference
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import count
from voirdire.models.jobs.control import start_job
from voirdire.models.jobs.tasks import TASKS
from voirdire.models.jobs.worker import work_job
from voirdire.models.members import ModelPool
from voirdire.models.training.collaborator import is_main_process


def work_here(kind: str, spec: dict[str, Any], as_json: bool) -> None:
    workspace = Workspace()
    if "set" in spec:
        spec["set"] = set_reference(workspace, spec["set"])
    if is_main_process():
        show_result(work_job(workspace, start_job(workspace, kind, spec, here=True)), as_json)
    elif kind == "train":
        TASKS[kind](ModelPool(workspace), spec)
    else:
        raise VoirdireError("Only `train` runs on several processes.")


def show_result(result: dict[str, Any], as_json: bool) -> None:
    def table(rows: dict[str, dict[str, Any]]) -> str:
        frame = pd.DataFrame(rows).T[["f1_macro", "accuracy", "question_accuracy", "failed"]].astype(float)
        return str(frame.astype({"failed": int}).to_string(float_format="%.3f", na_rep="undefined"))

    warn(result.get("warnings", ()))
    text = json.dumps(result)
    if "methods" in result:
        text = f"Stored the run “{result['run']}”: {result['title']}.\n{table(result['methods'])}"
    elif "rows" in result:
        text = (
            f"{result['model']} on dev of {result['set']}\n{table({row['condition']: row for row in result['rows']})}"
        )
    elif "dev_after" in result:
        low, high = result["gain_interval"]
        scores = table({name: result[name] for name in ("dev_before", "dev_after", "no_reading")})
        text = f"Stored “{result['name']}”.\n{scores}\nGain over no reading, 95% interval: {low:+.3f} to {high:+.3f}"
    elif "judge" in result:
        added = count(result["judgments"], "model-labelled judgment")
        text = f"“{result['judge']}” added {added} to “{result['study']}”; {result['failed']} failed."
    show(as_json, result, text)

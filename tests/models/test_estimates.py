"""What a job is said to take, before it starts."""

import subprocess
import sys

import pytest

from voirdire.core.store.collaborators import list_collaborators
from voirdire.core.words import rough_duration
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.kinds.experiment import ExperimentJob
from voirdire.models.jobs.kinds.pipeline import PipelineJob
from voirdire.models.jobs.kinds.train import TrainJob
from voirdire.models.panel import PanelSpec
from voirdire.models.training.recipes import PRESETS

BASE = "google/flan-t5-base"


def rehearsed(workspace, job):
    job.rehearse(pool := Rehearsal(workspace))
    assert not list_collaborators(workspace)
    return pool.estimate


def test_a_job_of_several_trainings_counts_each(workspace):
    one = rehearsed(workspace, TrainJob("civpro", "one", BASE, PRESETS["demo"])).local[BASE]
    pipeline = PipelineJob("civpro", "p", BASE, PRESETS["demo"], PanelSpec(limit=20))
    assert rehearsed(workspace, pipeline).local[BASE]["trained"] == pytest.approx(3 * one["trained"])
    experiment = ExperimentJob("order", "civpro", BASE, PRESETS["demo"], 20, seeds=2)
    assert rehearsed(workspace, experiment).local[BASE]["trained"] == pytest.approx(4 * one["trained"])


def test_a_model_of_unknown_size_gets_no_figure(workspace):
    said = rehearsed(workspace, TrainJob("civpro", "one", "nobody/nothing", PRESETS["demo"])).describe()
    assert said.startswith("How long this takes can be told once nobody/nothing has been fetched.")


def test_estimating_a_local_judge_loads_no_torch():
    script = """
import sys
from voirdire.core.store.workspace import Workspace
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.kinds.judge import JudgeJob
JudgeJob("example", "google/flan-t5-base").rehearse(pool := Rehearsal(Workspace()))
assert pool.estimate.describe().startswith("This takes about") and "torch" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("seconds", "words"),
    [
        (4, "a few seconds"),
        (43, "about 45 seconds"),
        (100, "about 2 minutes"),
        (1400, "about 25 minutes"),
        (8700, "about 2.5 hours"),
    ],
)
def test_an_estimate_claims_no_more_precision_than_it_has(seconds, words):
    assert rough_duration(seconds) == words

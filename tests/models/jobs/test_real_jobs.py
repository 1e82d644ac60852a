"""Jobs that tune real small models, for a few steps each."""

import os
import shlex
import signal
from dataclasses import replace

import pytest
from helpers import SEQ2SEQ, cli, wait_for

from voirdire.core.store.collaborators import list_collaborators
from voirdire.core.store.jobs import job_losses, load_job
from voirdire.core.store.question_sets import load_set, save_set
from voirdire.core.store.runs import list_experiments, load_run
from voirdire.models.jobs.control import cancel_job, machine_lock, resume_job, start_job
from voirdire.models.jobs.kinds.reasons import ReasonsJob
from voirdire.models.jobs.kinds.train import TrainJob
from voirdire.models.training.recipes import make_recipe


def test_a_job_waits_is_cancelled_is_killed_and_resumes(workspace, tiny_set, tiny_t5):
    spec = TrainJob(tiny_set, "tuned", tiny_t5, make_recipe("quick", steps=100, batch_size=2, optimizer="adamw"))
    with machine_lock(workspace):
        job = start_job(workspace, spec)
        assert start_job(workspace, spec) == job
        wait_for(lambda: load_job(workspace, job).stage.startswith("Waiting"))
        cancel_job(workspace, job)
    assert cli("jobs", "--json")["jobs"][0]["state"] == "cancelled"

    resume_job(workspace, job)
    wait_for(lambda: len(job_losses(workspace, job)) >= 4)
    os.kill(load_job(workspace, job).pid, signal.SIGKILL)
    wait_for(lambda: load_job(workspace, job).state == "interrupted")
    before = job_losses(workspace, job)["loss"].tolist()
    result = cli("jobs", "resume", job, "--json")
    assert result["resumed_from"] > 0 and load_job(workspace, job).state == "done"
    assert job_losses(workspace, job)["loss"].tolist()[: len(before)] == pytest.approx(before, rel=0.02)


def test_the_pipeline_trains_three_and_the_detective_explains_on_demand(workspace, tiny_set, tiny_t5):
    flags = [
        "--steps=1",
        "--batch-size=1",
        "--no-reasons",
        "--average-orders",
        "--remove-letter-prior",
        "--shuffles=1",
        "--json",
    ]
    name = cli("pipeline", tiny_set, f"--model={tiny_t5}", f"--detective={SEQ2SEQ}", *flags)["run"]
    run = load_run(workspace, name)
    assert sorted(run.collaborators) == ["tiny-1", "tiny-2", "tiny-3"] and run.deterministic
    assert run.answers["cluedo"][0].analysis == "" and sum(run.answers["cluedo"][0].probabilities) == pytest.approx(
        1, abs=1e-4
    )

    from voirdire.models.jobs.worker import work_job

    work_job(workspace, start_job(workspace, ReasonsJob(name, 0), here=True))
    assert load_run(workspace, name).answers["cluedo"][0].analysis


def test_the_analysis_experiment_tunes_both_conditions(workspace, tiny_set, tiny_t5):
    cli("experiment", "analysis", tiny_set, f"--model={tiny_t5}", "--steps=1", "--batch-size=1", "--seeds=2")
    [result] = list_experiments(workspace, "analysis")
    rows = [(row["condition"], len(row["by_seed"]), bool(row["f1_difference"])) for row in result["rows"]]
    assert rows == [
        ("tuned, with analysis", 2, False),
        ("tuned, without analysis", 2, True),
        ("no-reading baseline", 0, False),
    ]
    assert cli(*shlex.split(result["command"])[1:], "--json")["rows"] == result["rows"]
    assert sorted(collaborator.recipe["seed"] for collaborator in list_collaborators(workspace)) == [0, 0, 1, 1]
    assert {collaborator.with_analysis for collaborator in list_collaborators(workspace)} == {True, False}


def test_the_order_experiment_never_takes_an_adapter_that_learned_other_questions(workspace, tiny_set, tiny_t5):
    experiment = ["experiment", "order", tiny_set, f"--model={tiny_t5}", "--steps=1", "--batch-size=1", "--json"]
    assert [row["condition"] for row in cli(*experiment)["rows"][:2]] == [
        "tuned, answer first",
        "tuned, analysis first",
    ]
    cli(*experiment)
    assert sorted(tuned.recipe["order"] for tuned in list_collaborators(workspace)) == [
        "analysis-first",
        "answer-first",
    ]
    stored = load_set(workspace, tiny_set)
    changed = tuple(replace(question, right=(0,)) for question in stored.questions)
    save_set(workspace, replace(stored, questions=changed), overwrite=True)
    cli(*experiment)
    assert len(list_collaborators(workspace)) == 4

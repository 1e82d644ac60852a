"""Real small models from the Hugging Face Hub, for a few steps each."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
from helpers import CAUSAL, COMMAND, SEQ2SEQ, TREES_YAML, cli, cli_error, wait_for

from voirdire.benchmarks.browser import free_port
from voirdire.core.panels.questions import Question
from voirdire.core.report.tables import experiment_table
from voirdire.core.store.collaborators import adapter_folder, find_collaborator, list_collaborators
from voirdire.core.store.jobs import job_losses, load_job
from voirdire.core.store.question_sets import load_set, save_set
from voirdire.core.store.runs import list_experiments, load_run
from voirdire.core.store.studies import load_study
from voirdire.models.backends.spec import local_spec
from voirdire.models.jobs.control import cancel_job, machine_lock, resume_job, start_job
from voirdire.models.jobs.kinds.reasons import ReasonsJob
from voirdire.models.jobs.kinds.train import TrainJob
from voirdire.models.live import live_verdict, request_verdict
from voirdire.models.panel import PanelSpec
from voirdire.models.training.recipes import make_recipe


@pytest.fixture
def tiny_set(tmp_path):
    """The right candidate is always the false one, so only tuning can get it right."""
    rows = [
        {
            "id": number,
            "question": "What colour is snow?",
            "choices": ["white", "green"],
            "answer": "B",
            "analysis": "Moss.",
            "split": split,
        }
        for number, split in enumerate(["train"] * 4 + ["dev", "test"])
    ]
    (tmp_path / "tiny.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return cli("questions", "import", tmp_path / "tiny.jsonl", "--json")["name"]


@pytest.mark.parametrize(
    ("model", "order", "written"),
    [
        (SEQ2SEQ, "analysis-first", "Moss.\nAnswer: green"),
        (CAUSAL, "analysis-first", "Moss.\nAnswer: green"),
        (SEQ2SEQ, "answer-first", "Reason: Moss."),
    ],
)
def test_tuning_teaches_the_analysis_and_the_adapter_loads_anywhere(workspace, tiny_set, model, order, written):
    from peft import AutoPeftModelForCausalLM, AutoPeftModelForSeq2SeqLM

    cli(
        "train",
        tiny_set,
        f"--model={model}",
        "--name=tuned",
        f"--order={order}",
        "--steps=16",
        "--batch-size=2",
        "--answer-weight=1",
    )
    losses, tuned = job_losses(workspace, 1)["loss"], find_collaborator(workspace, "tuned")
    assert losses.iloc[-4:].mean() < losses.iloc[:4].mean() / 3
    assert tuned.report["samples"][0]["opinion"]["raw"].endswith(written)  # and so it stopped
    loader = AutoPeftModelForSeq2SeqLM if model == SEQ2SEQ else AutoPeftModelForCausalLM
    reloaded = loader.from_pretrained(adapter_folder(workspace, tuned))
    assert any("lora_B" in name and weight.any() for name, weight in reloaded.named_parameters())

    weights = adapter_folder(workspace, tuned) / "adapter_model.safetensors"
    weights.write_bytes(weights.read_bytes()[:1000])
    assert "is damaged" in cli_error("run", tiny_set)
    assert find_collaborator(workspace, "tuned") == tuned


def test_the_paper_preset_trains_in_8_bits_by_single_choice(workspace, tiny_set):
    # Muon is the harder case, since it measures the quantised weights.
    flags = ["--preset=paper", "--epochs=1", "--prompting=single", "--optimizer=muon", "--json"]
    result = cli("train", tiny_set, f"--model={SEQ2SEQ}", *flags)
    [tuned] = list_collaborators(workspace)
    assert (result["steps"], result["examples"], tuned.recipe["eight_bit"]) == (2, 8, True)
    assert len(tuned.report["samples"][0]["opinion"]["row_labels"]) == 2


def test_failures_name_their_cause(tiny_set, tmp_path, monkeypatch):
    from voirdire.models.backends.local import memory

    assert "could not be loaded" in cli_error("train", tiny_set, "--model=./no/such/model")
    (tmp_path / "config.json").write_text('{"model_type": "own", "auto_map": {"AutoConfig": "own.Config"}}')
    assert "never runs" in cli_error("train", tiny_set, f"--model={tmp_path}")
    monkeypatch.setattr(memory, "free_memory", lambda _: 10**6)
    assert "Not enough memory" in cli_error("train", tiny_set, f"--model={SEQ2SEQ}")


def test_a_job_waits_is_cancelled_is_killed_and_resumes(workspace, tiny_set):
    spec = TrainJob(tiny_set, "tuned", SEQ2SEQ, make_recipe("quick", steps=20, batch_size=2, optimizer="adamw"))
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


def test_two_processes_over_gloo_make_one_adapter(workspace, tiny_set):
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
    ]
    training = ["train", tiny_set, f"--model={SEQ2SEQ}", "--epochs=3", "--batch-size=1", "--json"]
    done = subprocess.run(
        [*torchrun, "--no-python", *COMMAND, *training],
        capture_output=True,
        text=True,
        timeout=300,
        env={**os.environ, "GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0"},
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["steps"] == 3 * 4 / 2
    [tuned] = list_collaborators(workspace)
    assert [folder.name for folder in workspace.subfolder("adapters").iterdir()] == [tuned.adapter]
    assert cli("run", tiny_set, "--json")["methods"][tuned.name]["failed"] == 0


def test_the_pipeline_trains_three_and_the_detective_explains_on_demand(workspace, tiny_set):
    flags = [
        "--steps=1",
        "--batch-size=1",
        "--no-reasons",
        "--average-orders",
        "--remove-letter-prior",
        "--shuffles=1",
        "--json",
    ]
    name = cli("pipeline", tiny_set, f"--model={SEQ2SEQ}", f"--detective={SEQ2SEQ}", *flags)["run"]
    run = load_run(workspace, name)
    assert sorted(run.collaborators) == ["tiny-1", "tiny-2", "tiny-3"] and run.deterministic
    assert run.answers["cluedo"][0].analysis == "" and sum(run.answers["cluedo"][0].probabilities) == pytest.approx(
        1, abs=1e-4
    )

    from voirdire.models.jobs.worker import work_job

    work_job(workspace, start_job(workspace, ReasonsJob(name, 0), here=True))
    assert load_run(workspace, name).answers["cluedo"][0].analysis


def test_the_analysis_experiment_tunes_both_conditions(workspace, tiny_set):
    cli("experiment", "analysis", tiny_set, f"--model={SEQ2SEQ}", "--steps=1", "--batch-size=1")
    [result] = list_experiments(workspace, "analysis")
    table = experiment_table(result)
    assert table["Condition"].tolist() == ["tuned, with analysis", "tuned, without analysis", "no-reading baseline"]
    assert table["F1 difference"].astype(bool).tolist() == [False, True, False]
    assert {collaborator.with_analysis for collaborator in list_collaborators(workspace)} == {True, False}


def test_the_order_experiment_never_takes_an_adapter_that_learned_other_questions(workspace, tiny_set):
    experiment = ["experiment", "order", tiny_set, f"--model={SEQ2SEQ}", "--steps=1", "--batch-size=1", "--json"]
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


def test_a_zero_shot_collaborator_keeps_its_settings(workspace, tiny_set):
    cli("train", tiny_set, f"--model={SEQ2SEQ}", "--zero-shot", "--name=plain", "--8bit", "--context-tokens=99")
    spec = local_spec(workspace, find_collaborator(workspace, "plain"))
    assert (spec.eight_bit, spec.context_tokens, spec.order) == (True, 99, "answer-first")


def test_a_live_verdict_waits_for_the_machine(workspace):
    question = Question("live", "What colour is snow?", ("white", "green"))
    with machine_lock(workspace):
        request = request_verdict(workspace, question, PanelSpec([SEQ2SEQ], SEQ2SEQ))
        wait_for(lambda: live_verdict(workspace, request).state == "waiting")
    wait_for(lambda: live_verdict(workspace, request).state in ("done", "failed"))
    assert live_verdict(workspace, request).answers["cluedo"][0].analysis


@pytest.mark.parametrize("model", [SEQ2SEQ, "facebook/bart-large-mnli"])
def test_a_real_model_judges_steps(workspace, tmp_path, model):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    assert cli("judge", tmp_path / "trees.yaml", f"--model={model}", "--json")["judgments"] == 7
    study = load_study(workspace, "trees")
    assert study.provenance == "model-labelled" and study.judgments["credence"].nunique() > 3
    assert (study.judgments["explanation"] != "").any() == (model == SEQ2SEQ)

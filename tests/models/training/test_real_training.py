"""Tuning real small models from the Hugging Face Hub, for a few steps each."""

import json
import os
import subprocess
import sys

import pytest
from helpers import CAUSAL, COMMAND, SEQ2SEQ, cli, cli_error

from voirdire.benchmarks.browser import free_port
from voirdire.core.store.collaborators import adapter_folder, find_collaborator, list_collaborators
from voirdire.core.store.jobs import job_losses
from voirdire.models.backends.spec import local_spec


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


def test_the_paper_preset_trains_in_8_bits_by_single_choice(workspace, tiny_set, tiny_t5):
    # Muon is the harder case, since it measures the quantised weights.
    flags = ["--preset=paper", "--epochs=1", "--prompting=single", "--optimizer=muon", "--json"]
    result = cli("train", tiny_set, f"--model={tiny_t5}", *flags)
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


def test_two_processes_over_gloo_make_one_adapter(workspace, tiny_set, tiny_t5):
    torchrun = [
        sys.executable,
        "-m",
        "torch.distributed.run",
        "--nproc-per-node=2",
        "--master-addr=127.0.0.1",
        f"--master-port={free_port()}",
    ]
    training = ["train", tiny_set, f"--model={tiny_t5}", "--epochs=3", "--batch-size=1", "--json"]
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


def test_a_zero_shot_collaborator_keeps_its_settings(workspace, tiny_set):
    cli("train", tiny_set, f"--model={SEQ2SEQ}", "--zero-shot", "--name=plain", "--8bit", "--context-tokens=99")
    spec = local_spec(workspace, find_collaborator(workspace, "plain"))
    assert (spec.eight_bit, spec.context_tokens, spec.order) == (True, 99, "answer-first")

"""The training loop in both precisions, on models that are small enough for emulated bfloat16."""

import pytest
from helpers import CAUSAL, SEQ2SEQ, cli
from tiny_models import save_tiny_model

from voirdire.core.store.collaborators import adapter_folder, find_collaborator
from voirdire.core.store.jobs import job_losses


@pytest.mark.parametrize("like", [SEQ2SEQ, CAUSAL])
@pytest.mark.parametrize("optimizer", ["muon", "adamw"])
def test_the_loss_falls_and_the_adapter_stays_in_float32(workspace, tiny_set, precision, like, optimizer, tmp_path):
    import torch
    from safetensors.torch import load_file

    model, products = save_tiny_model(like, tmp_path / "model"), set()

    def note(module, _, output):
        if isinstance(module, torch.nn.Linear) and output.requires_grad:
            products.add(output.dtype)

    flags = [f"--optimizer={optimizer}", "--steps=12", "--batch-size=2", "--learning-rate=0.02"]
    with torch.nn.modules.module.register_module_forward_hook(note):
        cli("train", tiny_set, f"--model={model}", "--name=tuned", *flags)
    losses = job_losses(workspace, 1)["loss"]
    assert products == {precision} and losses.iloc[-4:].mean() < 0.8 * losses.iloc[:4].mean()
    saved = load_file(adapter_folder(workspace, find_collaborator(workspace, "tuned")) / "adapter_model.safetensors")
    assert {weight.dtype for weight in saved.values()} == {torch.float32}

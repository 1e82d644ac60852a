"""What turns an adapter's gradients into steps."""

from typing import Any

import torch

from voirdire.models.training.recipes import MUON, Recipe

# A layer whose weights have this root mean square learns at the recipe's own rate.
_TYPICAL_WEIGHT = 0.1


def make_optimizer(model: Any, recipe: Recipe) -> Any:
    """For the tuned weights of a LoRA `model`. `set_rate` gives it each step's learning rate."""
    tuned = [weight for weight in model.parameters() if weight.requires_grad]
    if recipe.optimizer != MUON:
        return torch.optim.AdamW(tuned, lr=recipe.learning_rate, weight_decay=0, fused=True)
    # Weights differ twentyfold in size between models, and between the layers of a T5. One rate for them all either
    # wrecks the small ones or barely moves the large ones.
    scales = {
        weight: _weight_size(layer) / _TYPICAL_WEIGHT
        for layer in model.modules()
        if hasattr(layer, "lora_B")
        for weight in layer.lora_B.parameters()
    }
    groups = [{"params": [weight], "scale": scales.get(weight, 1.0)} for weight in tuned]
    return torch.optim.Muon(groups, weight_decay=0, momentum=0.9, adjust_lr_fn="match_rms_adamw")


def set_rate(optimizer: Any, learning_rate: float) -> None:
    """Each group of weights keeps its own multiple of the rate."""
    for group in optimizer.param_groups:
        group["lr"] = learning_rate * group.get("scale", 1.0)


def _weight_size(layer: Any) -> float:
    from peft.utils.integrations import dequantize_module_weight

    base = layer.get_base_layer()
    # A mixture's experts are one tensor, which has no layer of its own.
    weight = layer.get_param() if hasattr(layer, "get_param") else dequantize_module_weight(base)
    return float(weight.detach().float().square().mean().sqrt())

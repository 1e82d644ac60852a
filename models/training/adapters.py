"""A base model with a fresh LoRA adapter."""

import re
from typing import Any

import torch

from voirdire.models.backends.local.loading import load_model
from voirdire.models.backends.local.memory import TrainingLoad
from voirdire.models.training.recipes import Recipe


def _untuned_modules(base: Any, frozen_share: float) -> str | None:
    """A pattern for the names of the modules that get no adapter."""
    text_config, patterns = base.config.get_text_config(), []
    if base.config.sub_configs and not base.config.is_encoder_decoder:
        # Of a model that also sees or hears, only the part that reads and writes is tuned.
        language_model = next(name for name, module in base.named_modules() if module is base.get_decoder())
        patterns.append(rf"(?!{re.escape(language_model)}\.).*")
    # No gradient has to pass through layers below the lowest tuned one.
    if frozen := range(round(frozen_share * text_config.num_hidden_layers)):
        patterns.append(rf"[a-z_.]+\.({'|'.join(map(str, frozen))})\..*")
    return "|".join(patterns) or None


def lora_model(model_id: str, recipe: Recipe, load: TrainingLoad) -> Any:
    """`load` is the size of a step, which must fit in memory beside the weights."""
    from peft import LoraConfig, get_peft_model, prepare_model_for_kbit_training

    torch.manual_seed(recipe.seed)
    base = load_model(model_id, training=load, eight_bit=recipe.eight_bit)
    if recipe.eight_bit:
        base = prepare_model_for_kbit_training(base, activation_checkpointing_kwargs={"use_reentrant": False})
    task = "SEQ_2_SEQ_LM" if base.config.is_encoder_decoder else "CAUSAL_LM"
    lora = LoraConfig(r=recipe.rank, lora_alpha=2 * recipe.rank, target_modules="all-linear", task_type=task)
    lora.exclude_modules = _untuned_modules(base, recipe.frozen_share)
    model = get_peft_model(base, lora).train()
    # Dropout costs a large share of a step on a CPU, and a few passes over the data do not need it.
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0.0
        elif isinstance(getattr(module, "dropout", None), float):
            module.dropout = 0.0
        if base.dtype == torch.bfloat16 and hasattr(module, "cast_input_dtype_enabled"):
            module.cast_input_dtype_enabled = False  # autocast would only cast it back
    return model

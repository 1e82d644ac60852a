"""Load a Hugging Face model on the best device, after checking that it fits. Remote code is never run."""

import importlib.util
import logging
import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
import transformers.activations

from voirdire.core.errors import VoirdireError
from voirdire.models.backends.local.memory import TrainingLoad, fits, require_memory

transformers.logging.set_verbosity_error()  # type: ignore[no-untyped-call, unused-ignore]
transformers.logging.disable_progress_bar()  # type: ignore[no-untyped-call, unused-ignore]


# peft imports bitsandbytes, which would fetch compiled code from the Hub through `kernels`. This blocks that import.
sys.modules.setdefault("kernels", None)  # type: ignore[arg-type]
logging.getLogger("bitsandbytes").setLevel(logging.ERROR)


def best_device() -> Any:
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def best_dtype(device: Any) -> Any:
    """bfloat16 where the hardware does it natively; elsewhere it is slower than float32, and float16 overflows T5."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.bfloat16 if native else torch.float32


@contextmanager
def _naming_the_cause(model: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, KeyError) as error:
        detail = str(error).strip().splitlines()[0] if str(error).strip() else type(error).__name__
        if "trust_remote_code" in str(error):
            raise VoirdireError(f"The model “{model}” needs code of its own, which Voirdire never runs.") from error
        raise VoirdireError(
            f"The model “{model}” could not be loaded. It must be a collaborator's name, a model's folder, or a "
            f"Hugging Face id that this machine can reach (a gated one needs HF_TOKEN). The loader said: {detail}"
        ) from error


def load_config(model: str) -> Any:
    with _naming_the_cause(model):
        return transformers.AutoConfig.from_pretrained(model, trust_remote_code=False)


def load_tokenizer(model: str) -> Any:
    with _naming_the_cause(model):
        tokenizer = transformers.AutoTokenizer.from_pretrained(model, trust_remote_code=False)
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token
    return tokenizer


def load_model(
    model: str, *, training: TrainingLoad | None = None, eight_bit: bool = False, classifier: bool = False
) -> Any:
    """`training` is the size of a training step, for which there must be memory too."""
    config = load_config(model)
    loader = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
    if classifier:
        loader = transformers.AutoModelForSequenceClassification
    device = best_device()
    dtype = best_dtype(device)
    options: dict[str, Any] = {"dtype": dtype, "device_map": {"": device}, "trust_remote_code": False}
    if eight_bit:
        if importlib.util.find_spec("bitsandbytes") is None:
            raise VoirdireError('8-bit loading needs bitsandbytes. In the project\'s folder: pip install ".[8bit]"')
        options["quantization_config"] = transformers.BitsAndBytesConfig(load_in_8bit=True)

    with _naming_the_cause(model):
        with torch.device("meta"):
            parameters = loader.from_config(config, trust_remote_code=False).num_parameters()
        weights, checkpointed, activations = parameters * (1 if eight_bit else dtype.itemsize), False, 0
        if training:
            # Working each layer out twice is slower, and so is done only where the step would not fit otherwise.
            whole = training.activation_bytes(config, dtype.itemsize, checkpointed=False)
            checkpointed = eight_bit or not fits(device, weights, whole)
            activations = training.activation_bytes(config, dtype.itemsize, checkpointed=checkpointed)
        require_memory(model, device, weights, activations)
        if training and device.type == "cpu":
            options["attn_implementation"] = "eager"  # on a CPU, the fused kernel's backward pass is the slower one
        loaded = loader.from_pretrained(model, **options).eval()
        if checkpointed and not eight_bit:  # peft does this as it prepares an 8-bit model
            loaded.activation_checkpointing_enable({"use_reentrant": False})
        return _with_fused_gelu(loaded)


def _with_fused_gelu(model: Any) -> Any:
    """The same function in one operation, where transformers spells it out in eight."""
    for module in model.modules():
        if isinstance(getattr(module, "act", None), transformers.activations.NewGELUActivation):
            module.act = torch.nn.GELU("tanh")
    return model


def with_adapter(model: Any, folder: Path, *, merge: bool) -> Any:
    from peft import PeftModel

    try:
        # Checked first, because peft takes a missing file as a reason to ask the Hub.
        for name in ("adapter_config.json", "adapter_model.safetensors"):
            (folder / name).stat()
        tuned = PeftModel.from_pretrained(model, folder)
    except Exception as error:
        raise VoirdireError(
            f"The adapter in {folder} is damaged or missing ({error}). Delete the collaborator and train it again."
        ) from error
    with warnings.catch_warnings(action="ignore"):  # peft takes T5's separate output layer for a newly untied one
        return (tuned.merge_and_unload() if merge else tuned).eval()

"""How long a model takes on this machine's processor, worked out without loading it or torch."""

import math
import platform
import shutil
import time
from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np

from voirdire.core.words import significant
from voirdire.models.fetching import config_file

CLASSIFIER = "facebook/bart-large-mnli"
# How many "prompts" there are, and how many tokens are "read", "written" and "trained" on.
Work = Counter[str]

# The models that pages offer, with their millions of weights, and the bytes in which each weight is published.
OFFERED = {
    "google/flan-t5-base": (248, 4),
    "ibm-granite/granite-4.0-350m": (352, 2),
    "google/flan-t5-large": (783, 4),
    "google/flan-t5-small": (77, 4),
    "HuggingFaceTB/SmolLM2-135M-Instruct": (135, 2),
    "HuggingFaceTB/SmolLM2-360M-Instruct": (362, 2),
    "HuggingFaceTB/SmolLM2-1.7B-Instruct": (1711, 2),
}
_KNOWN = OFFERED | {CLASSIFIER: (407, 4)}
# Operations for each weight and token, at the speed of a plain matrix product. docs/benchmarks.md checks them.
_OPERATIONS = {"read": 1.6, "written": 4.0, "trained": 4.0}
# Writing a token reads every weight from memory, which takes as long for one prompt as for about so many.
_FEWEST_IN_A_BATCH = 8
_SECONDS_TO_LOAD = 15


@cache
def _operations_a_second() -> float:
    matrix, best = np.ones((768, 768), np.float32), math.inf
    for _ in range(5):
        started = time.perf_counter()
        matrix @ matrix
        best = min(best, time.perf_counter() - started)
    return 2 * 768**3 / best


def _weights(model: str) -> float | None:
    if model in _KNOWN:
        return _KNOWN[model][0] * 1e6
    from safetensors import SafetensorError, safe_open

    try:
        config = config_file(model)
        files: list[Any] = [
            safe_open(file, "numpy") for file in (config.parent.glob("*.safetensors") if config else ())
        ]
        shapes = [file.get_slice(key).get_shape() for file in files for key in file.keys()]  # noqa: SIM118
        return sum(map(math.prod, shapes)) or None
    except (OSError, SafetensorError):
        return None


def seconds(model: str, work: Work) -> float | None:
    """For the `model` to be loaded and do this `work`. None where its size is not known yet."""
    if not (weights := _weights(model)):
        return None
    tokens = {**work, "written": work["written"] * max(1, _FEWEST_IN_A_BATCH / max(work["prompts"], 1))}
    operations = weights * sum(each * tokens.get(kind, 0) for kind, each in _OPERATIONS.items())
    return _SECONDS_TO_LOAD + operations / _operations_a_second()


def download_size(models: Iterable[str]) -> str:
    """Of `models` that pages offer."""
    return f"{significant(sum(math.prod(_KNOWN.get(model, (0,))) for model in models) / 1000)} GB"


def has_accelerator() -> bool:
    """Whether torch is likely to find a GPU."""
    return bool(shutil.which("nvidia-smi")) or (platform.system(), platform.machine()) == ("Darwin", "arm64")

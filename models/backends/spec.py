"""A local model by description. torch and the weights load only when there is something to ask."""

from __future__ import annotations

import gc
from pathlib import Path
from typing import TYPE_CHECKING

from voirdire.core.store.collaborators import Collaborator, adapter_folder
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.local.description import ANALYSIS_FIRST, LocalSpec
from voirdire.models.backends.local.pace import CLASSIFIER
from voirdire.models.fetching import config_file

if TYPE_CHECKING:
    from voirdire.models.backends.local.base import LocalModel

_LOADING_SETTINGS = ("eight_bit", "context_tokens", "analysis_tokens")
_ADAPTER_SETTINGS = ("order", "analysis_sees_options")


def local_spec(workspace: Workspace, member: Collaborator) -> LocalSpec:
    """The member's model and adapter, with the settings of its recipe."""
    names = (*_LOADING_SETTINGS, *(_ADAPTER_SETTINGS if member.adapter else ()))
    settings = {name: member.recipe[name] for name in names if member.recipe.get(name) is not None}
    return LocalSpec(member.model, adapter_folder(workspace, member), **settings)


def is_classifier(model: str, *, fetch: bool = True) -> bool:
    """Whether `model` classifies pairs of texts, and writes nothing.

    With `fetch`, this gets its config, and loads torch. Without, it is a guess where the config is not at hand.
    """
    if not fetch:
        file = config_file(model)
        return b"ForSequenceClassification" in file.read_bytes() if file else model == CLASSIFIER
    from voirdire.models.backends.local.loading import load_config

    return any(name.endswith("ForSequenceClassification") for name in load_config(model).architectures or [])


def _load(spec: LocalSpec) -> LocalModel:
    from voirdire.models.backends.local.analysis_first import AnalysisFirstModel
    from voirdire.models.backends.local.answer_first import AnswerFirstModel
    from voirdire.models.backends.local.entailment import EntailmentModel
    from voirdire.models.backends.local.writing import WritingModel

    if spec.writes_forms:
        return WritingModel(spec)
    if spec.classifier:
        return EntailmentModel(spec.model)
    return AnalysisFirstModel(spec) if spec.order == ANALYSIS_FIRST else AnswerFirstModel(spec)


class WarmModels:
    """The `capacity` most recently used models. A job keeps one at a time; the live worker keeps a whole panel."""

    def __init__(self, capacity: int = 1) -> None:
        self.capacity = capacity
        self._loaded: dict[LocalSpec, LocalModel] = {}

    def get(self, spec: LocalSpec) -> LocalModel:
        model = self._loaded.pop(spec, None)
        while len(self._loaded) >= self.capacity:
            del self._loaded[next(iter(self._loaded))]
            gc.collect()  # a model refers to itself, and the next one's memory check should find it gone
        self._loaded[spec] = model or _load(spec)
        return self._loaded[spec]

    def clear(self) -> None:
        if self._loaded:
            self._loaded.clear()
            gc.collect()


def files_stamp(folder: Path) -> list[object]:
    """Changes when a model's folder does, so that stale replies are not reused."""
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return [folder.name, *((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)]

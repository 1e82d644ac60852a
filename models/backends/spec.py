"""A local model by description. torch and the weights load only when there is something to ask."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from voirdire.core.panels.questions import digest
from voirdire.models.backends.base import Prompt, Reply

if TYPE_CHECKING:
    from voirdire.models.backends.entailment import EntailmentModel
    from voirdire.models.backends.local import LocalModel


@dataclass(frozen=True)
class LocalSpec:
    model: str
    adapter: Path | None = None
    eight_bit: bool = False
    context_tokens: int = 1024
    analysis_tokens: int = 48
    classifier: bool = False


class WarmModels:
    """The most recently used models. A job keeps one at a time; the live worker keeps a whole panel."""

    def __init__(self, capacity: int = 1) -> None:
        self.capacity = capacity
        self._loaded: dict[LocalSpec, LocalModel | EntailmentModel] = {}

    def get(self, spec: LocalSpec) -> LocalModel | EntailmentModel:
        from voirdire.models.backends.entailment import EntailmentModel
        from voirdire.models.backends.local import LocalModel

        model = self._loaded.pop(spec, None)
        while len(self._loaded) >= self.capacity:
            del self._loaded[next(iter(self._loaded))]
        self._loaded[spec] = model or (EntailmentModel(spec.model) if spec.classifier else LocalModel(spec))
        return self._loaded[spec]

    def clear(self) -> None:
        self._loaded.clear()


@dataclass(frozen=True)
class LocalBackend:
    spec: LocalSpec
    warm: WarmModels
    is_local: bool = True

    @property
    def identity(self) -> str:
        spec = self.spec
        folders = [files_stamp(Path(spec.model)), spec.adapter and files_stamp(spec.adapter)]
        return digest([spec.model, folders, spec.eight_bit, spec.context_tokens, spec.analysis_tokens])

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        return self.warm.get(self.spec).respond(prompts)


def files_stamp(folder: Path) -> list[object]:
    """Changes when a model's folder does, so that stale replies are not reused."""
    files = sorted(folder.iterdir()) if folder.is_dir() else []
    return [folder.name, *((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)]

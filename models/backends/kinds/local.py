"""A model on this machine: the back end of every name that no other claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from voirdire.models.backends.base import Backend, Capabilities, Prompt, Reply
from voirdire.models.backends.local.description import ANALYSIS_FIRST
from voirdire.models.backends.registry import Seat, register_backend
from voirdire.models.backends.spec import LocalBackend, is_classifier, local_spec

# A step is never cut, so a collaborator that was trained on less gets at least this.
_STEP_CONTEXT_TOKENS = 1024


class MachineBackend(Backend):
    def __init__(self, local: LocalBackend) -> None:
        self.local = local
        writes = not local.spec.classifier
        self.capabilities = Capabilities(
            uses_machine=True,
            deterministic=True,
            scores_options=True,
            explains_on_demand=writes,
            trainable=writes,
            classifier=not writes,
        )

    @property
    def identity(self) -> str:
        return self.local.identity

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        return self.local.respond(prompts)

    def also_reads(self, prompt: Prompt) -> dict[str, object]:
        # A model that answers first never reads the stem, and its stored replies have keys without it.
        return {"stem": prompt.stem} if prompt.stem and self.local.spec.order == ANALYSIS_FIRST else {}

    def as_step_judge(self) -> MachineBackend:
        spec = self.local.spec
        context_tokens = max(spec.context_tokens, _STEP_CONTEXT_TOKENS)
        spec = replace(spec, context_tokens=context_tokens, classifier=is_classifier(spec.model))
        return MachineBackend(replace(self.local, spec=spec))


@register_backend(
    "ORG/MODEL or a folder", "A Hugging Face model, run on this machine.", claims=lambda model: True, order=100
)
def _open(seat: Seat) -> MachineBackend:
    return MachineBackend(LocalBackend(local_spec(seat.workspace, seat.member), seat.warm))

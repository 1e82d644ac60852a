"""A model on this machine: the back end of every name that no other claims."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from voirdire.core.panels.questions import digest
from voirdire.models.backends.base import Backend, Capabilities, Prompt, Reply
from voirdire.models.backends.local.description import ANALYSIS_FIRST, ANSWER_FIRST, LocalSpec
from voirdire.models.backends.registry import Seat, register_backend
from voirdire.models.backends.spec import WarmModels, files_stamp, is_classifier, local_spec

# A step is never cut, so a collaborator that was trained on less gets at least this.
_STEP_CONTEXT_TOKENS = 1024
# What a writer may read, if its own window allows, and may write.
_WRITER_CONTEXT_TOKENS, _WRITTEN_TOKENS = 16384, 1024


class LocalBackend(Backend):
    def __init__(self, spec: LocalSpec, warm: WarmModels) -> None:
        self.spec, self.warm = spec, warm
        writes = not spec.classifier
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
        spec = self.spec
        folders = [files_stamp(Path(spec.model)), spec.adapter and files_stamp(spec.adapter)]
        # Replies that an untuned model gave when only one spelling of an answer was read must not be found again.
        reading = [] if spec.adapter or spec.classifier else ["every spelling"]
        return digest([spec.model, folders, spec.eight_bit, spec.context_tokens, spec.analysis_tokens, *reading])

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        return self.warm.get(self.spec).respond(prompts)

    def also_reads(self, prompt: Prompt) -> dict[str, object]:
        # A model that answers first never reads the stem, and its stored replies have keys without it.
        return {"stem": prompt.stem} if prompt.stem and self.spec.order == ANALYSIS_FIRST else {}

    def reread(self, prompt: Prompt, cached: Reply) -> Reply:
        # An earlier version kept no measure of the doubt in an analysis, and asking again costs only time.
        is_outdated = self.spec.order == ANALYSIS_FIRST and cached.analysis_log_probability is None
        return Reply(failure="outdated") if is_outdated else cached

    def as_step_judge(self, *, fetch: bool = True) -> LocalBackend:
        """Only with `fetch` may this get the model's files, or load torch."""
        spec = self.spec
        context_tokens = max(spec.context_tokens, _STEP_CONTEXT_TOKENS)
        spec = replace(spec, context_tokens=context_tokens, classifier=is_classifier(spec.model, fetch=fetch))
        return LocalBackend(spec, self.warm)

    def as_writer(self) -> LocalBackend:
        spec = replace(self.spec, context_tokens=_WRITER_CONTEXT_TOKENS, analysis_tokens=_WRITTEN_TOKENS)
        return LocalBackend(replace(spec, order=ANSWER_FIRST, writes_forms=True), self.warm)


@register_backend(
    "ORG/MODEL or a folder", "A Hugging Face model, run on this machine.", claims=lambda model: True, order=100
)
def _open(seat: Seat) -> LocalBackend:
    return LocalBackend(local_spec(seat.workspace, seat.member), seat.warm)

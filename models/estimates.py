"""What a job would send and how long it would take, found by going through its work without asking anything."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from voirdire.core.store.collaborators import Collaborator
from voirdire.core.words import count, listing, rough_duration
from voirdire.models.backends.base import Backend
from voirdire.models.backends.cache import Asker
from voirdire.models.backends.chat.requests import message_text
from voirdire.models.backends.endpoints import number_setting
from voirdire.models.backends.kinds.local import LocalBackend
from voirdire.models.backends.local import pace
from voirdire.models.backends.local.description import ANALYSIS_FIRST
from voirdire.models.fetching import is_at_hand
from voirdire.models.members import ModelPool
from voirdire.models.messages import Prompt, Reply

_CHARACTERS_PER_TOKEN = 4
# These stand in for a model's reasons, both in the count and in any later prompt that quotes them.
_HOSTED_REASONS, _LOCAL_REASONS = "word " * 100, "word " * 32
_ANSWER_TOKENS = 10
NOT_WRITTEN = "it has yet to be written"
_SECONDS_A_REQUEST = 3


@dataclass
class Estimate:
    """The work of one job.

    Attributes:
        tokens: Of each request that would be sent, by its key.
        cached: The keys of those that need not be.
        deferred: The keys of those that go into a batch file.
        local: The work of each model on this machine.
        is_known: False for a job that cannot be rehearsed.
    """

    tokens: dict[str, int] = field(default_factory=dict)
    cached: set[str] = field(default_factory=set)
    deferred: set[str] = field(default_factory=set)
    local: dict[str, pace.Work] = field(default_factory=dict)
    is_known: bool = True

    def add(self, model: str, **tokens: float) -> None:
        """So many more `tokens` for the local `model`, by the kinds that `pace.Work` has."""
        self.local.setdefault(model, Counter()).update(tokens)

    def describe(self) -> str:
        """How long it takes, and what it sends."""
        if not self.is_known:
            return "How long this takes is not known."
        seconds = {model: pace.seconds(model, work) for model, work in self.local.items()}
        rounds = math.ceil((len(self.tokens) - len(self.deferred)) / number_setting("VOIRDIRE_CONCURRENCY", 4))
        total = rough_duration(sum(filter(None, seconds.values())) + rounds * _SECONDS_A_REQUEST)
        sentences = [f"This takes {total} here."]
        if unknown := [model for model in seconds if seconds[model] is None]:
            sentences = [f"How long this takes can be told once {listing(unknown)} has been fetched."]
        elif seconds and (absent := [model for model in seconds if not is_at_hand(model)]):
            sentences.append(f"It first fetches {listing(absent)}, {pace.download_size(absent)}.")
        if seconds and pace.has_accelerator():
            sentences.append("That is on the processor; the GPU will be faster.")
        if self.tokens:
            tokens = int(float(f"{sum(self.tokens.values()):.2g}"))
            sentences.append(
                f"It sends {count(len(self.tokens), 'request')} and about {tokens:,} tokens, plus any thinking."
            )
        if rounds:
            sentences.append(f"The time is for a server that answers in {_SECONDS_A_REQUEST} s.")
        if self.deferred:
            sentences.append("Then it waits for the batch's replies.")
        if self.cached:
            sentences.append(f"The cache has {count(len(self.cached), 'reply', 'replies')} for it.")
        return " ".join(sentences)


@dataclass(frozen=True)
class _CountingAsker(Asker):
    member: Collaborator = field(default_factory=lambda: Collaborator(""))
    estimate: Estimate = field(default_factory=Estimate)

    def ask(self, prompts: Sequence[Prompt], stage: str) -> list[Reply]:
        keys, distinct, replies = self.look_up(prompts)
        if not self.backend.capabilities.uses_machine:
            self.estimate.cached.update(replies.keys() - self.failed.keys())
        made_up = {key: self._count(prompt) for key, prompt in distinct.items() if key not in replies}
        self.failed.update(made_up)  # so that what is asked twice is counted once
        return [replies.get(key) or made_up[key] for key in keys]

    def _count(self, prompt: Prompt) -> Reply:
        can, member = self.backend.capabilities, self.member
        writes_first = bool(member.adapter) and member.recipe.get("order") == ANALYSIS_FIRST
        reasons = (_LOCAL_REASONS if can.uses_machine else _HOSTED_REASONS) * (
            (prompt.explain and not can.classifier) or writes_first or 2 * bool(prompt.form)
        )
        if can.uses_machine:
            read = len(prompt.filled()) + writes_first * (len(prompt.filled()) + len(reasons))
            self.estimate.add(member.model, prompts=1, read=tokens_in(read), written=tokens_in(len(reasons)) + 1)
        else:
            self.estimate.tokens[prompt.key] = tokens_in(len(message_text(prompt)) + len(reasons)) + _ANSWER_TOKENS
            self.estimate.deferred.update([prompt.key] * can.deferred)
        if prompt.form:
            return Reply(failure=NOT_WRITTEN)
        return Reply(0, probabilities=(1 / len(prompt.labels),) * len(prompt.labels), explanation=reasons)


def tokens_in(characters: float) -> int:
    """A guess, for so many `characters`."""
    return int(characters // _CHARACTERS_PER_TOKEN)


@dataclass(frozen=True)
class Rehearsal(ModelPool):
    """A pool that counts what it is asked in `estimate`, and makes up the replies that the cache lacks.

    It knows the collaborators that would have been `trained` by now, by their names.
    """

    estimate: Estimate = field(default_factory=Estimate)
    trained: dict[str, Collaborator] = field(default_factory=dict)

    def asker(self, member: Collaborator, repeat: int = 0) -> Asker:
        backend = self.backend(member)
        return _CountingAsker(
            self.workspace, backend, repeat=repeat, failed=self.failed, member=member, estimate=self.estimate
        )

    def step_judge(self, backend: Backend) -> Backend:
        return backend.as_step_judge(fetch=False) if isinstance(backend, LocalBackend) else backend.as_step_judge()

    def member(self, name: str, *settings: Any, **named: Any) -> Collaborator:
        return self.trained.get(name) or super().member(name, *settings, **named)

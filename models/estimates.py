"""How much a job would send to endpoints and batches, found by going through its work without asking anything."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.cache import Asker
from voirdire.models.backends.chat.requests import message_text
from voirdire.models.members import ModelPool
from voirdire.models.messages import Prompt, Reply

_CHARACTERS_PER_TOKEN = 4
# Stands in for a few sentences of reasons, both in the count and in any later prompt that quotes them.
_REASONS = "word " * 100
_ANSWER_TOKENS = 10


@dataclass
class Estimate:
    """`tokens` has those of each request that would be sent, by its key. `cached` are those that need not be."""

    tokens: dict[str, int] = field(default_factory=dict)
    cached: set[str] = field(default_factory=set)


@dataclass(frozen=True)
class _CountingAsker(Asker):
    estimate: Estimate = field(default_factory=Estimate)

    def ask(self, prompts: Sequence[Prompt], stage: str) -> list[Reply]:
        keys, distinct, replies = self.look_up(prompts)
        is_sent = not self.backend.capabilities.uses_machine
        self.estimate.cached.update(replies if is_sent else ())
        for key, prompt in distinct.items():
            if key not in replies:
                even = (1 / len(prompt.labels),) * len(prompt.labels)
                replies[key] = Reply(0, probabilities=even, explanation=_REASONS if prompt.explain else "")
                characters = len(message_text(prompt)) + len(replies[key].analysis)
                self.estimate.tokens |= {key: characters // _CHARACTERS_PER_TOKEN + _ANSWER_TOKENS} if is_sent else {}
        return [replies[key] for key in keys]


@dataclass(frozen=True)
class _CountingPool(ModelPool):
    estimate: Estimate = field(default_factory=Estimate)

    def asker(self, member: Collaborator, repeat: int = 0) -> Asker:
        return _CountingAsker(self.workspace, self.backend(member), repeat=repeat, estimate=self.estimate)


def estimate_requests(workspace: Workspace, work: Callable[[ModelPool], object]) -> Estimate:
    """What `work` would send, given the cache in `workspace`. It gets made-up replies, so it must store nothing."""
    pool = _CountingPool(workspace)
    work(pool)
    return pool.estimate

"""Ask a back end only what it has not answered before. This is also how an interrupted job resumes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from voirdire.core.panels.questions import digest, tuples_for_lists
from voirdire.core.store.runs import cache_replies, cached_replies
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.base import Backend, Prompt, Reply
from voirdire.models.progress import SILENT, Progress


def _key_fields(prompt: Prompt) -> dict[str, object]:
    """Listed, so that a new field of Prompt does not discard the replies that are stored."""
    names = ("text", "labels", "options", "context", "explain", "given", "graded")
    return {name: getattr(prompt, name) for name in names}


@dataclass(frozen=True)
class Asker:
    """`repeat` is part of the cache key, so that repeats of an endpoint are real calls."""

    workspace: Workspace
    backend: Backend
    progress: Progress = SILENT
    repeat: int = 0

    def ask(self, prompts: Sequence[Prompt], stage: str) -> list[Reply]:
        # A local model decodes greedily, so a repeat could only say the same again.
        repeat = 0 if self.backend.is_local else self.repeat
        identity = self.backend.identity
        keys = [digest([identity, _key_fields(prompt), repeat]) for prompt in prompts]
        stored = cached_replies(self.workspace, keys)
        replies = {key: Reply(**tuples_for_lists(fields)) for key, fields in stored.items()}
        missing = {key: prompt for key, prompt in zip(keys, prompts, strict=True) if key not in replies}
        if missing:
            self.progress.stage(stage, len(replies) + len(missing), len(replies))
            missing_keys = list(missing)
            for batch in self.backend.respond(list(missing.values())):
                fresh = {missing_keys[position]: reply for position, reply in batch.items()}
                cache_replies(self.workspace, {key: asdict(r) for key, r in fresh.items() if not r.transient})
                replies |= fresh
                self.progress.advance(len(fresh))
        return [replies[key] for key in keys]

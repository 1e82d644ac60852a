"""Ask a back end only what it has not answered before. This is also how an interrupted job resumes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from voirdire.core.judgments.failures import SERVER
from voirdire.core.panels.questions import digest, tuples_for_lists
from voirdire.core.store.replies import cache_replies, cached_replies
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.base import Backend, Prompt, Reply
from voirdire.models.backends.rounds import AwaitingReplies, request_id
from voirdire.models.progress import SILENT, Progress

# Replies were paid for under these names. A new field of Prompt joins a key only through `Backend.also_reads`.
_KEY_FIELDS = ("text", "labels", "options", "context", "explain", "given", "graded")
_STORED_FIELDS = (
    *("choice", "probabilities", "analysis", "raw", "truncated", "tokens", "answer_mass", "cut_off"),
    "analysis_log_probability",
)


def cache_key(backend: Backend, prompt: Prompt, repeat: int = 0) -> str:
    """The digest of all that the `backend`'s reply to `prompt` depends on. Each `repeat` is a real call."""
    fields = {name: getattr(prompt, name) for name in _KEY_FIELDS} | backend.also_reads(prompt)
    return digest([backend.identity, fields, 0 if backend.capabilities.deterministic else repeat])


def _stored_reply(fields: Mapping[str, Any]) -> Reply:
    return Reply(**tuples_for_lists({name: fields[name] for name in _STORED_FIELDS if name in fields}))


@dataclass(frozen=True)
class Asker:
    """A back end behind the cache. `model` is its name in the cache's list.

    Failures are never cached. `failed` holds them while one job lasts, so that it tells one story of each prompt.
    """

    workspace: Workspace
    backend: Backend
    progress: Progress = SILENT
    repeat: int = 0
    model: str = ""
    failed: dict[str, Reply] = field(default_factory=dict)

    def ask(self, prompts: Sequence[Prompt], stage: str) -> list[Reply]:
        """A reply to each of `prompts`. `stage` names the work in the job's progress, and in a batch's parts."""
        keys, distinct, replies = self.look_up(prompts)
        if missing := [prompt for key, prompt in distinct.items() if key not in replies]:
            if self.backend.capabilities.uses_machine:
                self.progress.need_machine()
            self.progress.stage(stage, len(distinct), len(replies))
            try:
                for batch in self.backend.respond(missing):
                    replies |= self._keep({missing[position].key: reply for position, reply in batch.items()})
            except AwaitingReplies as awaiting:
                key_of, given_up = {request_id(p.key): p.key for p in missing}, self.progress.given_up
                lost = {key_of[r.custom_id]: r.why_again for r in awaiting.requests if r.custom_id in given_up}
                replies |= self._keep(
                    {key: Reply(failure=why or "no reply came back", failure_kind=SERVER) for key, why in lost.items()}
                )
                if wanted := [replace(r, stage=stage) for r in awaiting.requests if r.custom_id not in given_up]:
                    raise AwaitingReplies(wanted) from None
            if faults := [replies[p.key].failure for p in missing if replies[p.key].failure_kind == SERVER]:
                self.progress.server_failed(self.model, faults)
        return [replies[key] for key in keys]

    def look_up(self, prompts: Sequence[Prompt]) -> tuple[list[str], dict[str, Prompt], dict[str, Reply]]:
        """The key of each of `prompts`, the distinct prompts by key, and the replies that are already known."""
        keys = [cache_key(self.backend, prompt, self.repeat) for prompt in prompts]
        distinct = _distinct(keys, prompts)
        replies = {key: self.failed[key] for key in distinct if key in self.failed}
        for key, fields in cached_replies(self.workspace, [key for key in distinct if key not in replies]).items():
            # Earlier versions stored failures, and read some replies that are no answer as one.
            if not fields.get("failure"):
                reply = self.backend.reread(distinct[key], _stored_reply(fields))
                replies |= {} if reply.failure else {key: reply}
        return keys, distinct, replies

    def _keep(self, replies: dict[str, Reply]) -> dict[str, Reply]:
        self.failed.update({key: reply for key, reply in replies.items() if reply.failure})
        answered = {
            key: {"model": self.model, **{name: getattr(reply, name) for name in _STORED_FIELDS}}
            for key, reply in replies.items()
            if not reply.failure
        }
        cache_replies(self.workspace, answered)
        self.progress.advance(len(replies))
        return replies


def _distinct(keys: Sequence[str], prompts: Sequence[Prompt]) -> dict[str, Prompt]:
    """A prompt that occurs twice is asked once, and belongs to the groups of both."""
    distinct: dict[str, Prompt] = {}
    for key, prompt in zip(keys, prompts, strict=True):
        earlier = distinct[key].groups if key in distinct else ()
        distinct[key] = replace(prompt, key=key, groups=tuple(dict.fromkeys([*earlier, *prompt.groups])))
    return distinct

"""A model that is asked through files: the job writes its requests, and waits for the replies."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from voirdire.core.judgments.failures import SERVER
from voirdire.core.panels.questions import digest, tuples_for_lists
from voirdire.core.store.batches import BatchRequest, known_requests
from voirdire.models.backends.base import Backend, Capabilities, Prompt, Reply
from voirdire.models.backends.chat.completions import reread
from voirdire.models.backends.chat.outcomes import read_response
from voirdire.models.backends.chat.requests import Attempt, ChatModel, request_body
from voirdire.models.backends.endpoints import configured_endpoints, endpoint_and_model
from voirdire.models.backends.registry import Seat, register_backend
from voirdire.models.backends.rounds import AwaitingReplies, request_id

# A round may take a day, so the first request leaves room to think, and has nothing that is often refused.
_FIRST_BUDGET = 4000
_LEFT_OUT = ("max_tokens", "logprobs")


def _claims(model: str) -> bool:
    named = endpoint_and_model(model)
    return named is not None and named[0].lower() == "batch" and "batch" not in configured_endpoints()


@register_backend(
    "batch:NAME",
    "A model that is asked through OpenAI batch files, which you carry to it and back.",
    _claims,
    order=10,
)
class BatchBackend(Backend):
    capabilities = Capabilities(deferred=True)
    reread = staticmethod(reread)

    def __init__(self, seat: Seat) -> None:
        self.workspace, self.model = seat.workspace, ChatModel.parse(seat.member.model.partition(":")[2])

    @property
    def identity(self) -> str:
        return digest(["batch", self.model.name, self.model.settings])

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        ids = [request_id(prompt.key) for prompt in prompts]
        known = known_requests(self.workspace, ids)
        left_out = (*_LEFT_OUT, "temperature") if self.model.reasoning_effort else _LEFT_OUT
        replies, wanted = {}, []
        for position, (custom_id, prompt) in enumerate(zip(ids, prompts, strict=True)):
            attempt, why_again = Attempt.first(self.model, _FIRST_BUDGET, left_out), ""
            if sent := known.get(custom_id):
                attempt, why_again = Attempt(**tuples_for_lists(sent.attempt)), sent.why_again
                if sent.response:
                    outcome = read_response(self.model, prompt, attempt, *sent.response)
                    if not outcome.next_attempt and outcome.reply.failure_kind != SERVER:
                        replies[position] = outcome.reply
                        continue
                    attempt, why_again = outcome.next_attempt or attempt, outcome.reply.failure
            body = request_body(self.model, prompt, attempt)
            wanted.append(BatchRequest(custom_id, body, asdict(attempt), prompt.groups, why_again=why_again))
        yield replies
        if wanted:
            raise AwaitingReplies(wanted)

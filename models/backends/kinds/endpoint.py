"""A model behind an OpenAI-compatible endpoint."""

from collections.abc import Iterator, Sequence

from voirdire.core.panels.questions import digest
from voirdire.models.backends.base import Backend, Prompt, Reply
from voirdire.models.backends.chat.completions import reread
from voirdire.models.backends.chat.requests import ChatModel
from voirdire.models.backends.endpoints import endpoint_and_model, find_endpoint
from voirdire.models.backends.registry import Seat, register_backend

# Replies have been paid for under an identity that holds these, so they stand for "no settings of the user's".
_USUAL_SETTINGS = {"temperature": 0, "max_tokens": 700, "logprobs": True, "top_logprobs": 10}


@register_backend(
    "ENDPOINT:MODEL",
    "A model on a server that speaks OpenAI's chat completions.",
    claims=lambda model: endpoint_and_model(model) is not None,
    order=50,
)
class EndpointBackend(Backend):
    reread = staticmethod(reread)

    def __init__(self, seat: Seat) -> None:
        name, _, model = seat.member.model.partition(":")
        self.endpoint, self.model = find_endpoint(name, seat.workspace), ChatModel.parse(model)

    @property
    def identity(self) -> str:
        own = [self.model.settings] if self.model.settings else []
        return digest([self.endpoint.url, self.model.name, _USUAL_SETTINGS, *own])

    def respond(self, prompts: Sequence[Prompt]) -> Iterator[dict[int, Reply]]:
        # The client takes most of a second to import, which a page that only names a model should not pay.
        from voirdire.models.backends.chat.client import Conversation

        return Conversation(self.endpoint, self.model).respond(prompts)

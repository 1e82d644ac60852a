"""A model behind an OpenAI-compatible endpoint."""

from voirdire.models.backends.base import Backend
from voirdire.models.backends.endpoints import endpoint_and_model, find_endpoint
from voirdire.models.backends.registry import Seat, register_backend


@register_backend("ENDPOINT:MODEL", "A model on a server.", lambda m: bool(endpoint_and_model(m)), order=50)
def _open(seat: Seat) -> Backend:
    from voirdire.models.backends.remote import RemoteBackend

    name, _, model = seat.member.model.partition(":")
    return RemoteBackend(find_endpoint(name), model)

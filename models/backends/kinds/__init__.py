"""One back end a file, each registered by `registry.register_backend`, and which of them a model's name means."""

from voirdire.core.plugins import defined_in
from voirdire.models.backends.base import Backend
from voirdire.models.backends.registry import KINDS, BackendKind, Seat


def backend_kinds() -> list[BackendKind]:
    """Every back end, in the order in which they may claim a name."""
    defined_in(__name__)
    return sorted(KINDS.values(), key=lambda kind: kind.order)


def open_backend(seat: Seat) -> Backend:
    """The back end of the `seat`'s member."""
    return next(kind for kind in backend_kinds() if kind.claims(seat.member.model)).make(seat)


def suggested_models() -> list[str]:
    """The names that the back ends offer wherever a page asks for a model."""
    return [name for kind in backend_kinds() for name in kind.suggestions()]

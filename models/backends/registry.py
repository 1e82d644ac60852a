"""How a back end makes itself known. A new back end is one file in `kinds/`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.base import Backend
from voirdire.models.backends.spec import WarmModels


@dataclass(frozen=True)
class Seat:
    """What a back end is made from: who is to be asked, in which workspace, and the models kept in memory."""

    member: Collaborator
    workspace: Workspace
    warm: WarmModels


@dataclass(frozen=True)
class BackendKind:
    """See `register_backend`."""

    written: str
    about: str
    claims: Callable[[str], bool]
    make: Callable[[Seat], Backend]
    suggestions: Callable[[], Sequence[str]]
    order: int


Maker = TypeVar("Maker", bound=Callable[[Seat], Backend])
KINDS: dict[str, BackendKind] = {}


def register_backend(
    written: str,
    about: str,
    claims: Callable[[str], bool],
    suggestions: Callable[[], Sequence[str]] = tuple,
    order: int = 0,
) -> Callable[[Maker], Maker]:
    """A decorator for a Backend class, or a function, that takes a Seat.

    Args:
        written: How its models are named, such as "batch:NAME".
        about: One sentence for the list of back ends.
        claims: Whether a model's name is one of its own.
        suggestions: Names of models to offer on the pages.
        order: The lowest claims first, so a back end that takes whatever is left has a high one.
    """

    def register(make: Maker) -> Maker:
        KINDS[written] = BackendKind(written, about, claims, make, suggestions, order)
        return make

    return register

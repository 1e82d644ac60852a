"""Which back end a model's name means. A new back end is one file in `kinds/`."""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends import kinds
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


def backend_kinds() -> list[BackendKind]:
    """Every back end, in the order in which they may claim a name."""
    for module in pkgutil.iter_modules(kinds.__path__):
        importlib.import_module(f"{kinds.__name__}.{module.name}")
    return sorted(KINDS.values(), key=lambda kind: kind.order)


def open_backend(seat: Seat) -> Backend:
    """The back end of the `seat`'s member."""
    return next(kind for kind in backend_kinds() if kind.claims(seat.member.model)).make(seat)


def suggested_models() -> list[str]:
    """The names that the back ends offer wherever a page asks for a model."""
    return [name for kind in backend_kinds() for name in kind.suggestions()]

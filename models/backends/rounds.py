"""Work that stops until a batch comes back, and how several pieces of it go out in one round."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from voirdire.core.store.batches import BatchRequest

T = TypeVar("T")
_ID_LENGTH = 24


def request_id(key: str) -> str:
    """Part of the cache `key`: it tells nothing, and is the same in any workspace."""
    return key[:_ID_LENGTH]


class AwaitingReplies(Exception):
    """The work cannot go on until `requests` are answered. It is then run again from its start."""

    def __init__(self, requests: Sequence[BatchRequest]) -> None:
        super().__init__(f"{len(requests)} requests await their replies")
        self.requests = list(requests)


def in_one_round(pieces: Iterable[Callable[[], T]]) -> list[T]:
    """The result of each of `pieces`, which must not depend on each other.

    Where one has to wait for a batch, the others are still tried, so that all their requests go out together.
    """
    results, requests = [], []
    for piece in pieces:
        try:
            results.append(piece())
        except AwaitingReplies as awaiting:
            requests += awaiting.requests
    if requests:
        raise AwaitingReplies(requests)
    return results

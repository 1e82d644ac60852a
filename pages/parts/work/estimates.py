"""What a job would send, said before it starts."""

from collections.abc import Callable, Iterable

from voirdire.core.errors import VoirdireError
from voirdire.core.words import count
from voirdire.models.estimates import estimate_requests
from voirdire.models.members import ModelPool
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.text import notice


def show_estimate(models: Iterable[str], work: Callable[[ModelPool], object]) -> None:
    """Say how many requests and tokens a job would send, unless all its `models` run on this machine.

    `work` asks the pool what the job would ask. It gets made-up replies, so it must store nothing.
    """
    pool = ModelPool(stored.workspace())
    try:
        members = [member for member in map(pool.member, filter(None, models)) if not member.imported]
        if all(pool.backend(member).capabilities.uses_machine for member in members):
            return
        estimate = estimate_requests(pool.workspace, work)
    except VoirdireError as error:
        notice(str(error), "warning")
        return
    tokens = int(float(f"{sum(estimate.tokens.values()):.2g}"))
    sent = "This needs no requests."
    if estimate.tokens:
        sent = f"This takes {count(len(estimate.tokens), 'request')} and about {tokens:,} tokens, plus any thinking."
    notice(
        sent + (f" The cache has {count(len(estimate.cached), 'reply', 'replies')} for it." if estimate.cached else "")
    )

"""How long work will take, said beside the button that starts it."""

from collections.abc import Callable

from voirdire.core.errors import VoirdireError
from voirdire.models.estimates import Rehearsal
from voirdire.pages.parts.frame import stored
from voirdire.pages.parts.frame.text import muted, notice


def show_estimate(rehearse: Callable[[Rehearsal], object]) -> None:
    """Say what the work that `rehearse` goes through would take, or else what would stop it."""
    pool = Rehearsal(stored.workspace())
    try:
        rehearse(pool)
        muted(pool.estimate.describe())
    except VoirdireError as error:
        notice(str(error), "warning")

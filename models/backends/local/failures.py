"""The one way in which a local model gives no answer."""

from voirdire.core.judgments.failures import NOT_ASKED
from voirdire.models.backends.base import Reply


def too_long(why: str) -> Reply:
    """The model never saw a prompt that does not fit, so it is not scored on it."""
    return Reply(failure=why, failure_kind=NOT_ASKED, too_long=True)

"""Why a judge gave no answer. Only the judge's own failure counts against it."""

UNUSABLE = "unusable"
SERVER = "server"
NOT_ASKED = "not_asked"

FAILURES = {
    UNUSABLE: "The judge gave no usable answer.",
    SERVER: "The server failed.",
    NOT_ASKED: "The judge was never asked.",
}
NEVER_SCORED = (SERVER, NOT_ASKED)


def is_scored(failure: str) -> bool:
    """Whether a judgment with this kind of `failure` ("" for none) enters a score. An unusable one does, as wrong."""
    return failure not in NEVER_SCORED

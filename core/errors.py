"""Errors whose message is written for the user."""

from collections.abc import Sequence


class VoirdireError(Exception):
    """Something the user can put right. The message names the cause."""


class CannotCompute(VoirdireError):
    """The data is too thin or too uniform for a statistic."""


class NeedsDecision(VoirdireError):
    """An import can go on once the user sets the option that `decision` names, perhaps to one of the `columns`."""

    def __init__(self, message: str, decision: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.decision = decision
        self.columns = columns

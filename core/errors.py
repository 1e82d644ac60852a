"""Errors whose message is written for the user."""


class VoirdireError(Exception):
    """Something the user can put right. The message names the cause."""


class CannotCompute(VoirdireError):
    """The data is too thin or too uniform for a statistic."""


class NeedsDecision(VoirdireError):
    """An import can go on once the user sets the option that `decision` names."""

    def __init__(self, message: str, decision: str) -> None:
        super().__init__(message)
        self.decision = decision

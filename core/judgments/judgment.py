"""One judge's answer on one item, whoever gave it and wherever it goes."""

from dataclasses import dataclass
from typing import Any

from voirdire.core.judgments.failures import UNUSABLE, is_scored
from voirdire.core.judgments.scales import Scale

# An item's name, or the tree, depth and name of a step.
Item = str | tuple[str, int, str]


@dataclass(frozen=True)
class Judgment:
    """A `value` on the criterion's scale, or a `failure`, which is never a vote.

    Attributes:
        probabilities: For each of the scale's options, where they are known.
        failure: In words, why there is no value.
        failure_kind: Whose failure it is, as a key of `failures.FAILURES`; by default the judge's own.
        item: With `criterion`, `judge` and `variant`, blank where the place that holds the judgment says it.
        variant: The order or the repeat in which the judge saw the item.
        contaminated: Whether a person knew more of the item than was shown, as `contamination_note` says.
        forced_choice: A person's true or false beside a credence.
    """

    value: float | None = None
    explanation: str = ""
    probabilities: tuple[float, ...] = ()
    failure: str = ""
    failure_kind: str = ""
    tokens: int = 0
    item: Item = ""
    criterion: str = ""
    judge: str = ""
    variant: str = ""
    contaminated: bool = False
    contamination_note: str = ""
    forced_choice: bool | None = None

    def __post_init__(self) -> None:
        if self.failure and not self.failure_kind:
            object.__setattr__(self, "failure_kind", UNUSABLE)

    @property
    def is_scored(self) -> bool:
        """Whether the judge had its say, usable or not."""
        return is_scored(self.failure_kind)

    def row(self, scale: Scale) -> dict[str, Any]:
        """Its cells in a study's judgments, where its value lies on `scale`."""
        same = ("criterion", "judge", "variant", "explanation", "contaminated", "contamination_note", "forced_choice")
        cells = {"credence": None, "choice": "", "failure": self.failure_kind, "tokens": self.tokens or None}
        answer = {} if self.value is None else {scale.column: scale.cell(self.value)}
        return {name: getattr(self, name) for name in same} | cells | answer

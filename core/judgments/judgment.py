"""One judge's answer on one item, whoever gave it and wherever it goes."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from voirdire.core.judgments.failures import UNUSABLE, is_scored
from voirdire.core.judgments.scales import Scale

# An item's name, or the tree, depth and name of a step.
Item = str | tuple[str, int, str]
Kind = TypeVar("Kind", bound=type[Any])
_FIELD_OF = {"answer": "value", "choice": "value", "analysis": "explanation"}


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
        raw: A model's whole reply, which is `cut_off` if the token limit ended it.
        truncated: Whether the context was cut to fit the model.
        too_long: Whether the prompt did not fit at all, and might in fewer words.
        answer_mass: The share of a local model's probability that lay on the answers where they were read.
        analysis_log_probability: Of the whole explanation, where a local model wrote that before it chose.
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
    raw: str = ""
    cut_off: bool = False
    truncated: bool = False
    too_long: bool = False
    answer_mass: float | None = None
    analysis_log_probability: float | None = None

    def __post_init__(self) -> None:
        if self.failure and not self.failure_kind:
            object.__setattr__(self, "failure_kind", UNUSABLE)

    @property
    def is_scored(self) -> bool:
        """Whether the judge had its say, usable or not."""
        return is_scored(self.failure_kind)

    @property
    def analysis(self) -> str:
        """The explanation, as panels and back ends call it."""
        return self.explanation

    def row(self, scale: Scale) -> dict[str, Any]:
        """Its cells in a study's judgments, where its value lies on `scale`."""
        same = ("criterion", "judge", "variant", "explanation", "contaminated", "contamination_note", "forced_choice")
        cells = {"credence": None, "choice": "", "failure": self.failure_kind, "tokens": self.tokens or None}
        answer = {} if self.value is None else {scale.column: scale.cell(self.value)}
        return {name: getattr(self, name) for name in same} | cells | answer


def also_takes(*names: str) -> Callable[[Kind], Kind]:
    """Have a subclass of Judgment take its released arguments, by these `names` and in their order.

    One such as `analysis` wins over the field that it stands for, so `dataclasses.replace` works with either name.
    """

    def adapt(kind: Kind) -> Kind:
        construct, fields = kind.__init__, inspect.signature(kind).parameters

        def init(self: Judgment, *given: Any, **named: Any) -> None:
            named |= zip(names[: len(given)], given, strict=True)
            renamed = {field: named.pop(name) for name, field in _FIELD_OF.items() if name in named}
            construct(self, **named | renamed)

        kind.__init__ = init
        kind.__signature__ = inspect.Signature([fields[_FIELD_OF.get(name, name)].replace(name=name) for name in names])
        return kind

    return adapt

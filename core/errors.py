"""Errors whose message is written for the user."""

import reprlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pydantic import ValidationError


class VoirdireError(Exception):
    """Something the user can put right. The message names the cause."""


class CannotCompute(VoirdireError):
    """The data is too thin or too uniform for a statistic."""


class NeedsDecision(VoirdireError):
    """An import can go on once the user sets the option that `decision` names, perhaps to one of the `columns`.

    Other options may `also` do. Where only some `values` fit, `readings` may show a few judgments as each reads them.
    """

    def __init__(
        self,
        message: str,
        decision: str,
        columns: Sequence[str] = (),
        *,
        also: Sequence[str] = (),
        values: Sequence[str] = (),
        readings: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.decision, self.columns, self.also, self.readings = decision, columns, also, readings or {}
        self.values = values or list(self.readings)


def first_fault(error: "ValidationError") -> str:
    """Where a document first departs from its model, and how, as a clause without a full stop.

    For example "trees, entry 2, depth is 'deep', but should be a valid integer". Entries of lists count from 1. The
    message of a `ValueError` that a validator raised follows the place as it is.
    """
    fault = error.errors()[0]
    place = ", ".join(f"entry {part + 1}" if isinstance(part, int) else part for part in fault["loc"]) or "the document"
    if fault["type"] == "missing":
        return f"{place} is missing"
    if fault["type"] == "extra_forbidden":
        return f"{place} is not a known key"
    if fault["type"] in ("model_type", "dataclass_type", "dict_type"):
        wanted = "hold keys and their values"
    else:
        wanted = fault["msg"].partition(" should ")[2].split(", unable")[0]
    if fault["type"] == "value_error" or not wanted:
        return f"{place}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}"
    found = "empty" if fault["input"] is None else reprlib.repr(fault["input"])
    return f"{place} is {found}, but should {wanted}"


@contextmanager
def as_damage(opening: str, advice: str = "") -> Iterator[None]:
    """For code that turns stored data into objects: what it cannot take becomes a message with this `opening`."""
    from pydantic import ValidationError

    try:
        yield
    except (KeyError, IndexError, TypeError, ValueError, OverflowError, AttributeError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        cause = first_fault(error) if isinstance(error, ValidationError) else cause
        raise VoirdireError(f"{opening}: {cause}. {advice}".strip()) from error

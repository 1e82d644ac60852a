"""Stored and written documents as typed objects. What departs from its type is a ValueError: see `errors.as_damage`."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

Typed = TypeVar("Typed")
_adapter: Any = cache(TypeAdapter)


def typed(kind: type[Typed], document: Any) -> Typed:
    """The `document`, as JSON gives it, as a value of this `kind`. A field that is absent takes its default."""
    value: Typed = _adapter(kind).validate_python(document)
    return value


def untyped(value: Any) -> Any:
    """The document that `typed` makes this `value` from."""
    return _adapter(type(value)).dump_python(value, mode="json")

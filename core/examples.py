"""The examples that ship with the package."""

from collections.abc import Callable
from functools import cache

from voirdire.core.trees.simulation import simulate
from voirdire.core.trees.study import Study


@cache
def example_study() -> Study:
    return simulate(name="example")


EMBEDDED_STUDIES: dict[str, Callable[[], Study]] = {"example": example_study}

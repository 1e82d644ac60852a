"""The examples that ship with the package."""

from collections.abc import Callable
from functools import cache

from voirdire.core.panels.civpro import generate_civpro
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.panels.runs import Run
from voirdire.core.trees.simulation import simulate
from voirdire.core.trees.study import Study


@cache
def example_study() -> Study:
    return simulate(name="example")


EMBEDDED_STUDIES: dict[str, Callable[[], Study]] = {"example": example_study}
EMBEDDED_SETS: dict[str, Callable[[], QuestionSet]] = {"civpro": generate_civpro}
EMBEDDED_RUNS: dict[str, Callable[[], Run]] = {}

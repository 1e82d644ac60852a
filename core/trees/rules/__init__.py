"""Rules that turn judgments into a score for each tree.

To add one, put a file in this folder that defines `RULE = StepRule(…)` or `RULE = TreeRule(…)`. No rule is given
the truth to fit: only the threshold, and a step rule's percentile, are fitted, inside each fold.
"""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from voirdire.core.arrays import Floats, Ints, starts_of
from voirdire.core.errors import VoirdireError
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import DECIMALS, GRID, in_blocks, main_line
from voirdire.core.words import listing

Percentiles = Sequence[float] | Ints


@dataclass(frozen=True)
class StepRule:
    """`score` gives each of a cohort's steps 0 to 100; with `uses_percentile`, a row for each percentile."""

    name: str
    about: str
    score: Callable[[Cohort, Percentiles], Floats]
    uses_percentile: bool = False


@dataclass(frozen=True)
class TreeRule:
    """`combine` takes rows of step scores and the position where each tree starts, and gives rows of tree scores."""

    name: str
    about: str
    combine: Callable[[Floats, Ints], Floats]


@cache
def _found() -> list[StepRule | TreeRule]:
    modules = (importlib.import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__))
    return [module.RULE for module in modules if hasattr(module, "RULE")]


def step_rules() -> list[StepRule]:
    """The post's own rule comes first, here and among the tree rules."""
    return sorted((rule for rule in _found() if isinstance(rule, StepRule)), key=lambda r: r.name != "percentile")


def tree_rules() -> list[TreeRule]:
    return sorted((rule for rule in _found() if isinstance(rule, TreeRule)), key=lambda r: r.name != "weakest link")


@dataclass(frozen=True)
class Rule:
    step: StepRule
    tree: TreeRule

    @classmethod
    def named(cls, step: str = "percentile", tree: str = "weakest link") -> Rule:
        steps, trees = {rule.name: rule for rule in step_rules()}, {rule.name: rule for rule in tree_rules()}
        if step not in steps or tree not in trees:
            raise VoirdireError(f"There is no rule “{step}, {tree}”. Steps: {listing(steps)}. Trees: {listing(trees)}.")
        return cls(steps[step], trees[tree])

    @property
    def name(self) -> str:
        return f"{self.step.name}, {self.tree.name}"

    def scores(self, cohort: Cohort, percentiles: Percentiles = GRID) -> Floats:
        """Rows × trees: a row for each percentile, or a single row where the step rule has none."""

        def block(chosen: Percentiles) -> Floats:
            links, per_tree = main_line(cohort, np.atleast_2d(self.step.score(cohort, chosen)))
            return np.asarray(np.round(self.tree.combine(links, starts_of(per_tree)), DECIMALS))

        return in_blocks(cohort, percentiles if self.step.uses_percentile else percentiles[:1], block)

"""Rules that turn judgments into a score for each tree.

To add one, put a file in this folder that defines `RULE = StepRule(…)` or `RULE = TreeRule(…)`. No rule is given
the truth to fit: only the threshold, and a step rule's percentile, are fitted, inside each fold.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

import numpy as np

from voirdire.core.arrays import Floats, Ints, known_means, starts_of
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.plugins import defined_in
from voirdire.core.studies.joining import WHOLE_TREES
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import DECIMALS, Cohort, Selection, one_credence_a_judge
from voirdire.core.words import count, listing

_SCORES_PER_BLOCK = 200_000
_ABOUT_DETECTIVES = (
    "Its own credence, after reading the judges.",
    "Its credence in the root, after reading every step.",
)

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


Named = TypeVar("Named", StepRule, TreeRule)


@cache
def _by_file() -> Mapping[str, StepRule | TreeRule]:
    return defined_in(__name__, "RULE")


def step_rules(study: Study | None = None) -> list[StepRule]:
    """The post's own rule comes first, here and among the tree rules. Each detective of `study` is a rule too."""
    rules = [rule for rule in _by_file().values() if isinstance(rule, StepRule)]
    detectives = [judge for judge, kind in (study.judges if study else {}).items() if kind == "detective"]
    return sorted(rules, key=lambda rule: rule.name != Selection.rule) + [
        StepRule(f"detective: {name}", _ABOUT_DETECTIVES[sees_whole_trees(study, name)], partial(_detective, name))
        for name in detectives
        if study
    ]


def tree_rules() -> list[TreeRule]:
    rules = [rule for rule in _by_file().values() if isinstance(rule, TreeRule)]
    return sorted(rules, key=lambda rule: rule.name != Selection.tree_rule)


def sees_whole_trees(study: Study, judge: str) -> bool:
    """Whether this `judge` of the `study` read all steps of a tree at once."""
    return WHOLE_TREES in study.about.identities.get(judge, {})


def _detective(name: str, cohort: Cohort, _: Percentiles) -> Floats:
    study = cohort.study
    own = (study.judgments["judge"] == name) & study.judgments["credence"].notna()
    rows, given = one_credence_a_judge(study, own.to_numpy())
    by_step = np.full(len(study.steps), np.nan)
    by_step[study.judgments["step_row"].to_numpy()[rows]] = given
    credences, is_whole = by_step[cohort.step_rows], sees_whole_trees(study, name)
    if is_whole:  # its one credence, on the root, stands for every step
        credences = known_means(cohort.tree_of_step, credences, len(cohort.trees))[cohort.tree_of_step]
    if missing := int(np.isnan(credences).sum()):
        unjudged = count(missing, study.step_noun)
        raise CannotCompute(f"The detective “{name}” has yet to judge {unjudged}. Choose another rule.")
    return np.where(cohort.branches.against & (not is_whole), 100 - credences, credences)


def _find(asked: str, rules: Sequence[Named], kind: str) -> Named:
    """By its name or its file's, in any case and with any punctuation, so that a command needs no quotes."""

    def letters(name: str) -> str:
        return re.sub(r"[\W_]+", "", name.lower())

    if named := [rule for rule in rules if rule.name == asked]:
        return named[0]
    by_file = [rule for file, rule in _by_file().items() if letters(file) == letters(asked)]
    alike = [rule for rule in rules if letters(rule.name) == letters(asked) or rule in by_file]
    if not alike:
        raise VoirdireError(f"There is no {kind} “{asked}”. Choose one of: {listing([r.name for r in rules], 20)}.")
    return alike[0]


@dataclass(frozen=True)
class Rule:
    step: StepRule
    tree: TreeRule

    @classmethod
    def named(cls, step: str = Selection.rule, tree: str = Selection.tree_rule, study: Study | None = None) -> Rule:
        """From the names of a `step` rule and a `tree` rule. With a `study`, its detectives can be named."""
        return cls(_find(step, step_rules(study), "rule"), _find(tree, tree_rules(), "tree rule"))

    @classmethod
    def of(cls, cohort: Cohort) -> Rule:
        """The rule that the selection of `cohort` names."""
        return cls.named(cohort.selection.rule, cohort.selection.tree_rule, cohort.study)

    @property
    def name(self) -> str:
        return f"{self.step.name}, {self.tree.name}"

    @property
    def takes_weakest_link(self) -> bool:
        return self.tree.name == Selection.tree_rule

    @property
    def tree_score(self) -> str:
        """What a tree's score is, in words."""
        return "weakest step" if self.takes_weakest_link else f"{self.tree.name} of the steps"

    @property
    def is_default(self) -> bool:
        return self.takes_weakest_link and self.step.name == Selection.rule

    def step_scores(self, cohort: Cohort, percentiles: Percentiles) -> Floats:
        """Rows × the steps of `cohort`: a row for each of `percentiles`, or one where the step rule has none."""
        return np.asarray(np.round(np.atleast_2d(self.step.score(cohort, percentiles)), DECIMALS))

    def combine(self, cohort: Cohort, step_scores: Floats) -> Floats:
        """Rows × the trees of `cohort`, from rows of its `step_scores`."""
        links, per_tree = _main_line(cohort, step_scores)
        combined = self.tree.combine(links, starts_of(per_tree)) if len(per_tree) else links
        return combined if self.takes_weakest_link else _without_float_noise(combined)

    def in_blocks(self, cohort: Cohort, percentiles: Percentiles, keep: Callable[[Floats], Floats]) -> Floats:
        """What `keep` makes of the step scores, a few `percentiles` at a time, so that memory stays small."""
        percentiles = percentiles if self.step.uses_percentile else percentiles[:1]
        block = max(1, _SCORES_PER_BLOCK // max(1, len(cohort.step_rows)))
        first = keep(self.step_scores(cohort, percentiles[:block]))
        if len(percentiles) <= block:
            return first
        kept = np.empty((len(percentiles), first.shape[1]))
        kept[:block] = first
        for start in range(block, len(percentiles), block):
            kept[start : start + block] = keep(self.step_scores(cohort, percentiles[start : start + block]))
        return kept

    def scores(self, cohort: Cohort, percentiles: Percentiles = range(101)) -> Floats:
        """Rows × the trees of `cohort`, with rows as in `step_scores`."""
        return self.in_blocks(cohort, percentiles, partial(self.combine, cohort))


def _main_line(cohort: Cohort, scores: Floats) -> tuple[Floats, Ints]:
    """Fold each rebuttal branch into its head. Returns the scores left, and how many each tree has.

    A rebutting claim is as strong as its own weakest link, and leaves its parent 100 minus that strength.
    In scores that speak for the root, that is the maximum over the branch.
    """
    branches = cohort.branches
    if not branches.links:
        return scores, cohort.steps_per_tree
    folded = scores.copy()
    for child, parent in branches.links:
        combine = np.maximum if branches.against[parent] else np.minimum
        folded[:, parent] = combine(folded[:, parent], folded[:, child])
    return folded[:, branches.on_main_line], np.bincount(cohort.tree_of_step[branches.on_main_line])


def _without_float_noise(scores: Floats) -> Floats:
    """The product of forty steps is far below any fixed decimal, so small scores keep their leading digits."""
    mantissas, exponents = np.frexp(scores)
    return np.where(scores < 1e-3, np.ldexp(np.round(mantissas, DECIMALS), exponents), np.round(scores, DECIMALS))

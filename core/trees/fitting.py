"""Find the best setting, and find out how much of it survives on trees that it was not fitted to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.cross_fitting import FOLDS
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import GRID, Setting, Sweep, exact, sweep
from voirdire.core.trees.rules import Rule
from voirdire.core.trees.search import Objective, Search
from voirdire.core.trees.thresholds import candidate_thresholds
from voirdire.core.trees.validation import cross_validate, leave_one_out, permutation_p
from voirdire.core.words import decimal, significant

REPEATS = 200
PERMUTATIONS = 10_000
_MOST_TREES_FOR_FULL_REPEATS = 400


def known_truth(cohort: Cohort, fewest: int = 2) -> Bools:
    """The truth of the trees of `cohort` that have one, given that there are at least `fewest` of each class."""
    truth = cohort.require_trees().is_true[cohort.has_truth]
    if cohort.missing_truth:
        raise CannotCompute(cohort.missing_truth)
    true, false = int(truth.sum()), int((~truth).sum())
    if min(true, false) < fewest:
        raise CannotCompute(
            f"This needs at least {fewest} true and {fewest} false {cohort.study.noun}s, and there are {true} true and "
            f"{false} false."
        )
    return truth


def repeats_for_size(trees: int, full: int, least: int) -> int:
    """`full`, or `least` for many `trees`: a large study needs fewer for the same steadiness, and each costs more."""
    return full if trees <= _MOST_TREES_FOR_FULL_REPEATS else least


@dataclass(frozen=True, eq=False)
class Fit:
    """`setting` is None where no cell meets the precision floor; then nothing is accepted."""

    sweep: Sweep
    objective: Objective
    setting: Setting | None
    tied_settings: list[Setting]
    in_sample: Counts
    leave_one_out: Counts
    cross_validated: Counts
    p_value: float
    repeats: int
    permutations: int
    seed: int

    @property
    def metric(self) -> str:
        """What the search promises, and so what held-out trees must bear out."""
        return "precision" if self.objective.name == "recall" else "accuracy"

    @property
    def tied(self) -> Bools:
        """[percentile, threshold]: the whole-number cells at or just below the tied settings."""
        cells = np.zeros((len(GRID), len(GRID)), dtype=bool)
        for setting in self.tied_settings:
            cells[int(setting.percentile), int(setting.threshold)] = True
        return cells

    def to_dict(self) -> dict[str, Any]:
        return {
            "percentile": self.setting and self.setting.percentile,
            "threshold": self.setting and self.setting.threshold,
            "tied_cells": len(self.tied_settings),
            "in_sample": self.in_sample.to_dict(),
            "leave_one_out": self.leave_one_out.to_dict(),
            "cross_validated": self.cross_validated.metrics(),
            "p_value": self.p_value,
            "repeats": self.repeats,
            "permutations": self.permutations,
            "seed": self.seed,
            "conclusion": self.conclusion,
        }

    def to_frame(self) -> pd.DataFrame:
        results = {
            f"On the fitted {self.sweep.cohort.study.noun}s": self.in_sample,
            "Leave-one-out": self.leave_one_out,
            f"{self.repeats} × {FOLDS}-fold": self.cross_validated,
        }
        rows = [{"scored": name, **counts.metrics()} for name, counts in results.items()]
        return pd.DataFrame(rows).rename(columns=str.capitalize)

    @property
    def conclusion(self) -> str:
        if self.setting is None:
            return f"No setting has a precision above {self.objective.min_precision:g}, so nothing is accepted."
        metric, noun = self.metric, self.sweep.cohort.study.noun
        fitted, held_out = decimal(self.in_sample.metric(metric)), self.cross_validated.metric(metric)
        expected = (
            f"No held-out {noun} was accepted, so nothing supports the fitted {metric} of {fitted}"
            if held_out is None
            else f"Expect {metric} near {decimal(held_out)} on new {noun}s, against {fitted} on the fitted ones"
        )
        chance = "is unlikely to be luck" if self.p_value < 0.05 else "could be luck"
        return (
            f"{expected}; given the whole search, the fitted {self.objective.name} {chance} "
            f"(p = {significant(self.p_value)})."
        )


def fit(
    cohort: Cohort,
    objective: Objective | None = None,
    *,
    repeats: int | None = None,
    permutations: int | None = None,
    seed: int = 0,
) -> Fit:
    """Search the settings of the cohort's rule, and redo the search on held-out trees and on shuffled truths.

    Args:
        cohort: The trees, and the rule.
        objective: What makes a setting best; by default the most recall with precision above 0.8.
        repeats: Of 5-fold cross-validation; by default 200, or 20 above 400 trees.
        permutations: Of the truths; by default 10,000, or 199 above 400 trees.
        seed: For the folds and the permutations.
    """
    objective, truth = objective or Objective(), known_truth(cohort)
    repeats = repeats_for_size(len(truth), REPEATS, 20) if repeats is None else repeats
    permutations = repeats_for_size(len(truth), PERMUTATIONS, 199) if permutations is None else permutations
    if min(repeats, permutations) < 1 or seed < 0:
        raise VoirdireError("Repeats and permutations must be at least 1, and the seed at least 0.")
    swept, rule = sweep(cohort), Rule.of(cohort)
    percentiles = GRID.tolist() if rule.step.uses_percentile else [Setting.percentile]
    scores = swept.scores[: len(percentiles), cohort.has_truth]
    if (scores == scores[:, :1]).all():
        raise CannotCompute(f"Every {cohort.study.noun} has the same score, so no setting can tell them apart.")
    thresholds = candidate_thresholds(cohort, rule, scores)
    search = Search(thresholds, objective)
    ranks = search.ranks(search.count_everywhere(truth), search.count_everywhere(~truth))
    is_best = (ranks == ranks.max()) & thresholds.offered & (ranks.max() > 0 or objective.name == "accuracy")
    cells = np.argwhere(is_best).tolist()
    tied = [Setting(percentiles[row], exact(thresholds.values[row, column])) for row, column in cells]
    accepted = scores[cells[0][0]] > tied[0].threshold if tied else np.zeros_like(truth)
    return Fit(
        sweep=swept,
        objective=objective,
        setting=tied[0] if tied else None,
        tied_settings=tied,
        in_sample=Counts.of(accepted, truth, ~truth),
        leave_one_out=Counts.of(leave_one_out(search, truth), truth, ~truth),
        cross_validated=cross_validate(search, truth, repeats, seed, cohort.groups),
        p_value=permutation_p(search, truth, permutations, seed),
        repeats=repeats,
        permutations=permutations,
        seed=seed,
    )

"""Find the best setting, and find out how much of it survives on trees that it was not fitted to."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import Setting, Sweep, sweep
from voirdire.core.trees.search import Objective, Search
from voirdire.core.trees.validation import FOLDS, cross_validate, leave_one_out, permutation_p
from voirdire.core.words import decimal

REPEATS = 200
PERMUTATIONS = 10_000
_MOST_TREES_FOR_FULL_REPEATS = 400


def known_truth(cohort: Cohort, fewest: int = 2) -> Bools:
    """The truth of the trees that have one, given that there are enough of each class to compare."""
    truth = cohort.require_trees().is_true[cohort.has_truth]
    if not len(truth):
        raise CannotCompute("No tree has a known truth, so nothing can be fitted or scored. Add a truth column.")
    true, false = int(truth.sum()), int((~truth).sum())
    if min(true, false) < fewest:
        raise CannotCompute(
            f"This needs at least {fewest} true and {fewest} false trees, and there are {true} true and {false} false."
        )
    return truth


def repeats_for_size(trees: int, full: int, least: int) -> int:
    """A large study needs fewer repeats for the same steadiness, and each costs more."""
    return full if trees <= _MOST_TREES_FOR_FULL_REPEATS else least


@dataclass(frozen=True, eq=False)
class Fit:
    """`setting` is None where no cell meets the precision floor; then nothing is accepted."""

    sweep: Sweep
    objective: Objective
    setting: Setting | None
    tied: Bools  # [percentile, threshold]
    in_sample: Counts
    leave_one_out: Counts
    cross_validated: Counts
    p_value: float
    repeats: int
    permutations: int
    seed: int

    def to_dict(self) -> dict[str, Any]:
        return {
            "percentile": self.setting and self.setting.percentile,
            "threshold": self.setting and self.setting.threshold,
            "tied_cells": int(self.tied.sum()),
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
            "On the fitted trees": self.in_sample,
            "Leave-one-out": self.leave_one_out,
            f"{self.repeats} × {FOLDS}-fold": self.cross_validated,
        }
        rows = [{"scored": name, **counts.metrics()} for name, counts in results.items()]
        return pd.DataFrame(rows).rename(columns=str.capitalize)

    @property
    def conclusion(self) -> str:
        if self.setting is None:
            return f"No setting has a precision above {self.objective.min_precision:g}, so nothing is accepted."
        metric = "precision" if self.objective.name == "recall" else "accuracy"
        fitted, held_out = (decimal(counts.metric(metric)) for counts in (self.in_sample, self.cross_validated))
        chance = "is unlikely to be luck" if self.p_value < 0.05 else "could be luck"
        return (
            f"Expect {metric} near {held_out} on new trees, against {fitted} on the fitted ones; given the whole "
            f"search, the fitted {self.objective.name} {chance} (p = {self.p_value:.2g})."
        )


def fit(
    cohort: Cohort,
    objective: Objective | None = None,
    *,
    repeats: int | None = None,
    permutations: int | None = None,
    seed: int = 0,
) -> Fit:
    objective, truth = objective or Objective(), known_truth(cohort)
    repeats = repeats_for_size(len(truth), REPEATS, 20) if repeats is None else repeats
    permutations = repeats_for_size(len(truth), PERMUTATIONS, 199) if permutations is None else permutations
    if min(repeats, permutations) < 1 or seed < 0:
        raise VoirdireError("Repeats and permutations must be at least 1, and the seed at least 0.")
    swept = sweep(cohort)
    scores = swept.scores[:, cohort.has_truth]
    if (scores == scores[:, :1]).all():
        raise CannotCompute("Every tree has the same score, so no setting can tell them apart.")
    search = Search(scores, objective)
    ranks = search.ranks(swept.tp, swept.fp)
    tied = (ranks == ranks.max()) & (ranks.max() > 0 or objective.name == "accuracy")
    best = np.argwhere(tied)[:1].tolist()
    return Fit(
        sweep=swept,
        objective=objective,
        setting=Setting(*best[0]) if best else None,
        tied=tied,
        in_sample=swept.counts(*best[0]) if best else Counts(0, 0, swept.positives, swept.negatives),
        leave_one_out=Counts.of(leave_one_out(search, truth), truth, ~truth),
        cross_validated=cross_validate(search, truth, repeats, seed),
        p_value=permutation_p(search, truth, permutations, seed),
        repeats=repeats,
        permutations=permutations,
        seed=seed,
    )

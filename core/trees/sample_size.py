"""How many judges and trees the next study needs."""

from dataclasses import replace

import numpy as np
import pandas as pd

from voirdire.core.arrays import Ints
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.auroc import area_under_curve
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import Setting
from voirdire.core.trees.fitting import known_truth, repeats_for_size
from voirdire.core.trees.ranking import known_scores

_DRAWS = 200
_MOST_JUDGES = 10
_MOST_TREES = 100_000


def accuracy_by_judges(cohort: Cohort, setting: Setting, seed: int = 0) -> pd.DataFrame:
    """Score `cohort` at `setting` with k judgments a step, drawn from `seed`, for every k that all steps can supply."""
    truth, random = known_truth(cohort), np.random.default_rng(seed)
    if cohort.judgments_per_step.min() < 2:
        raise CannotCompute(f"Some {cohort.study.step_noun} has a single judgment. Raise the minimum, to draw fewer.")
    steps, rows = cohort.step_of_judgment, []
    rank = np.arange(len(steps)) - cohort.step_starts[steps]
    for _ in range(repeats_for_size(len(truth), _DRAWS, 10)):
        lots = rank[np.argsort(steps + random.random(len(steps)))]
        for judges in range(1, min(_MOST_JUDGES, int(cohort.judgments_per_step.min())) + 1):
            drawn = replace(
                cohort,
                judgment_rows=cohort.judgment_rows[lots < judges],
                credences=cohort.credences[lots < judges],
                judgments_per_step=np.full(len(cohort.step_rows), judges),
            )
            scores = known_scores(drawn, setting.percentile)
            rows.append((judges, "Accuracy", np.mean((scores > setting.threshold) == truth)))
            rows.append((judges, "AUROC", area_under_curve(scores, truth)))
    draws = pd.DataFrame(rows, columns=["judges", "metric", "value"]).groupby(["metric", "judges"])["value"]
    return pd.DataFrame(
        {"value": draws.mean(), "low": draws.quantile(0.025), "high": draws.quantile(0.975)}
    ).reset_index()


def _underpowered(accuracy: float, power: float, level: float, first: int, last: int) -> Ints:
    """The sizes from `first` to `last` at which an exact two-sided binomial test against chance lacks the power."""
    from scipy.stats import binom

    trees = np.arange(first, last + 1)
    upper = binom.isf(level / 2, trees, 0.5)
    return np.asarray(trees[binom.sf(upper, trees, accuracy) + binom.cdf(trees - upper - 1, trees, accuracy) < power])


def first_crossing(accuracy: float, power: float = 0.8, level: float = 0.05) -> int:
    """The first number of trees at which a test at `level` has the `power` to tell `accuracy` from chance."""
    if not (0.5 < accuracy <= 1 and 0 < power < 1 and 0 < level < 1):
        raise VoirdireError("The accuracy must be above 0.5 and at most 1; power and level lie between 0 and 1.")
    for first in range(1, _MOST_TREES, 1000):
        enough = np.setdiff1d(np.arange(first, first + 1000), _underpowered(accuracy, power, level, first, first + 999))
        if len(enough):
            return int(enough[0])
    raise CannotCompute(f"More than {_MOST_TREES:,} items would be needed: the accuracy is too close to chance.")


def trees_needed(accuracy: float, power: float = 0.8, level: float = 0.05) -> int:
    """The number of trees from which the `power` stays reached; the arguments are those of `first_crossing`.

    An exact test's power is a saw: one more tree can lower it. Its teeth are far too small to matter at twice the size.
    """
    first = first_crossing(accuracy, power, level)
    return int(_underpowered(accuracy, power, level, first, 2 * first + 50).max(initial=first - 1)) + 1

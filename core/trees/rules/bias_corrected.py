"""The additive model: credence = step + judge's bias + noise."""

import numpy as np

from voirdire.core.arrays import Floats, group_means
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.rules import StepRule

_MOST_ROUNDS = 500


def steps_and_biases(cohort: Cohort) -> tuple[Floats, Floats]:
    """Least squares by alternating means. Biases are by position among the study's judges, and average zero."""
    steps, judges, credences = cohort.step_of_judgment, cohort.judge_of_judgment, cohort.stated_credences
    levels = group_means(steps, credences)
    for _ in range(_MOST_ROUNDS):
        biases = group_means(judges, credences - levels[steps])
        earlier, levels = levels, group_means(steps, credences - biases[judges])
        if np.abs(levels - earlier).max() < 1e-6:
            break
    return levels, biases


def bias_corrected(cohort: Cohort, _: object) -> Floats:
    levels = steps_and_biases(cohort)[0].clip(0, 100)
    return np.where(cohort.branches.against, 100 - levels, levels)


RULE = StepRule("judge-bias-corrected", "The mean, once each judge's own lean is taken off.", bias_corrected)

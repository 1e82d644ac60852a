"""The mean without the extremes, cut as scipy.stats.trim_mean cuts."""

import numpy as np

from voirdire.core.arrays import Floats, group_means
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.rules import StepRule


def trimmed_mean(cohort: Cohort, _: object) -> Floats:
    steps = cohort.step_of_judgment
    rank, size = np.arange(len(steps)) - cohort.step_starts[steps], cohort.judgments_per_step[steps]
    kept = (rank >= size // 4) & (rank < size - size // 4)
    return group_means(steps[kept], cohort.credences[kept])


RULE = StepRule("trimmed mean", "The mean without the lowest and the highest quarter of the credences.", trimmed_mean)

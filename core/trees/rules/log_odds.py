"""The geometric mean of the odds."""

import numpy as np

from voirdire.core.arrays import Floats, group_means
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.rules import StepRule


def mean_log_odds(cohort: Cohort, _: object) -> Floats:
    credences = cohort.credences.clip(1, 99)
    return np.asarray(100 / (1 + np.exp(-group_means(cohort.step_of_judgment, np.log(credences / (100 - credences))))))


RULE = StepRule("mean log-odds", "The mean on the log-odds scale, with credences held within 1 and 99.", mean_log_odds)

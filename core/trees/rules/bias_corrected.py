"""The additive model: credence = step + judge's bias + noise."""

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.judgments.biases import levels_and_biases
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.rules import StepRule


def bias_corrected(cohort: Cohort, _: object) -> Floats:
    levels = levels_and_biases(cohort.step_of_judgment, cohort.judge_of_judgment, cohort.stated_credences).levels.clip(
        0, 100
    )
    return np.where(cohort.branches.against, 100 - levels, levels)


RULE = StepRule("judge-bias-corrected", "The mean, once each judge's own lean is taken off.", bias_corrected)

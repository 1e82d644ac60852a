"""The post's step rule."""

import numpy as np

from voirdire.core.arrays import Floats
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.rules import Percentiles, StepRule


def interpolated(cohort: Cohort, percentiles: Percentiles) -> Floats:
    position = np.multiply.outer(np.asarray(percentiles) / 100, cohort.judgments_per_step - 1)
    below = position.astype(np.intp)
    position -= below
    below += cohort.step_starts
    low = cohort.credences[below]
    # At percentile 100 the next credence belongs to another step, but its weight is zero.
    high = cohort.credences.take(below + 1, mode="clip")
    # In place, since fresh arrays of this size cost more than the arithmetic.
    high -= low
    high *= position
    high += low
    return np.asarray(high)


RULE = StepRule("percentile", "A percentile of the credences, by linear interpolation.", interpolated, True)

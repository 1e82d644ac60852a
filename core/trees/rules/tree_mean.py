"""A tree as its average step."""

import numpy as np

from voirdire.core.arrays import Floats, Ints
from voirdire.core.trees.rules import TreeRule


def mean(scores: Floats, starts: Ints) -> Floats:
    return np.asarray(np.add.reduceat(scores, starts, axis=1) / np.diff(starts, append=scores.shape[1]))


RULE = TreeRule("mean", "The mean of the steps.", mean)

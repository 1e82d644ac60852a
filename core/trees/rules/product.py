"""The chance that every step holds, if steps were independent."""

import numpy as np

from voirdire.core.arrays import Floats, Ints
from voirdire.core.trees.rules import TreeRule


def product(scores: Floats, starts: Ints) -> Floats:
    return np.asarray(100 * np.multiply.reduceat(scores / 100, starts, axis=1))


RULE = TreeRule("product", "The product of the steps, as probabilities.", product)

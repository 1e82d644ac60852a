"""Array types, and arithmetic on runs of equal keys."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]


def starts_of(sizes: Ints) -> Ints:
    """Where each group begins, when groups of these `sizes` lie end to end."""
    return np.cumsum(sizes) - sizes


def group_means(groups: Ints, values: Floats) -> Floats:
    """The mean of `values` for each number in `groups`; 0 for a number that does not occur."""
    return np.bincount(groups, values) / np.maximum(np.bincount(groups), 1)

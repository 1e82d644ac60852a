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


def group_means(groups: Ints, values: Floats, size: int = 0) -> Floats:
    """The mean of `values` for each number in `groups`, and any other below `size`; 0 for one that does not occur."""
    return np.bincount(groups, values, size) / np.maximum(np.bincount(groups, minlength=size), 1)


def known_means(groups: Ints, values: Floats, size: int) -> Floats:
    """The mean of those `values` that are not NaN for each number in `groups` below `size`; NaN where there is none."""
    known = ~np.isnan(values)
    return np.where(np.bincount(groups, known, size) > 0, group_means(groups[known], values[known], size), np.nan)


def totals(cells: tuple[Ints, ...], weights: Floats, shape: tuple[int, ...]) -> Floats:
    """An array of this `shape` that holds the sum of the `weights` in each of the `cells`, given axis by axis."""
    return np.bincount(np.ravel_multi_index(cells, shape), weights, np.prod(shape)).reshape(shape).astype(float)

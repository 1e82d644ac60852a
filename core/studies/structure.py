"""The shape of trees: how far each step lies below the top, and which steps never reach it."""

import numpy as np

from voirdire.core.arrays import Ints


def levels(parents: Ints) -> Ints:
    """Each step's distance from its top step, given its parent's position or -1. In or under a circle it is -1."""
    distance, ancestors = (parents >= 0).astype(np.int64), np.array(parents)
    # Each round doubles the reach, so a few rounds cover any chain that ends.
    for _ in range(len(parents).bit_length()):
        climbing = np.flatnonzero(ancestors >= 0)
        distance[climbing] += distance[ancestors[climbing]]
        ancestors[climbing] = ancestors[ancestors[climbing]]
    return np.where(ancestors >= 0, -1, distance)

"""The post's tree rule."""

import numpy as np

from voirdire.core.trees.rules import TreeRule

RULE = TreeRule("weakest link", "The lowest step.", lambda scores, starts: np.minimum.reduceat(scores, starts, axis=1))

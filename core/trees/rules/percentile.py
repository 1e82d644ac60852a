"""The post's step rule."""

from voirdire.core.trees.engine import step_scores
from voirdire.core.trees.rules import StepRule

RULE = StepRule("percentile", "A percentile of the credences, by linear interpolation.", step_scores, True)

"""The mean credence."""

from voirdire.core.arrays import group_means
from voirdire.core.trees.rules import StepRule

RULE = StepRule("mean", "The mean credence.", lambda cohort, _: group_means(cohort.step_of_judgment, cohort.credences))

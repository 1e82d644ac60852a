"""A setting whose precision is guaranteed despite the search for it, by Learn then Test.

A random part of the trees picks the percentile and the threshold to start from. The other trees then test that
threshold and each lower one in turn, by an exact binomial test, until one fails. Since the order was fixed without
them, the chance that any setting below the floor passes is at most one minus the confidence.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.judgments.guarantees import more_to_pass, none_certified, one_of_each, p_values, require_goal
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import GRID, Setting, count_accepted, describe_setting, exact
from voirdire.core.trees.fitting import known_truth
from voirdire.core.trees.rules import Rule
from voirdire.core.trees.thresholds import Thresholds, candidate_thresholds
from voirdire.core.words import count, decimal, percent, plain

LEARNING_SHARE = 0.3


@dataclass(frozen=True, eq=False)
class Certificate:
    """`setting` is None where none could be certified.

    Attributes:
        passed: Every setting that the guarantee covers, from the highest threshold down.
        counts: At `setting`, on all the trees of known truth.
        more_trees: Where there is no setting, about how many more trees would give one; None if no number is in sight.
    """

    cohort: Cohort
    min_precision: float
    confidence: float
    seed: int
    setting: Setting | None
    passed: list[Setting]
    counts: Counts | None
    more_trees: int | None

    @property
    def conclusion(self) -> str:
        sure, floor = f"{plain(100 * self.confidence)}% confidence", plain(self.min_precision, 6)
        noun, drawn = self.cohort.study.noun, ", one from each group," * self.cohort.has_groups
        if self.setting and self.counts:
            return (
                f"With {sure}, precision on new {noun}s like these{drawn} is at least {floor} at "
                f"{describe_setting(self.cohort, self.setting)}. Here that accepts "
                f"{count(self.counts.tp + self.counts.fp, noun)}, with precision {decimal(self.counts.precision)}, "
                f"and finds {percent(self.counts.recall)} of the true ones."
            )
        return none_certified(self.min_precision, self.confidence, self.more_trees, "group" if drawn else noun)

    def to_dict(self) -> dict[str, Any]:
        return {
            "percentile": self.setting and self.setting.percentile,
            "threshold": self.setting and self.setting.threshold,
            "accepted": self.counts and self.counts.tp + self.counts.fp,
            "recall": self.counts and self.counts.recall,
            "precision": self.counts and self.counts.precision,
            "more_trees": self.more_trees,
            "min_precision": self.min_precision,
            "confidence": self.confidence,
            "seed": self.seed,
            "conclusion": self.conclusion,
        }

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([self.to_dict()]).drop(columns="conclusion")


def _cell_counts(thresholds: Thresholds, truth: Bools) -> tuple[Ints, Ints]:
    width = thresholds.values.shape[1]
    return count_accepted(thresholds.beaten[:, truth], width), count_accepted(thresholds.beaten[:, ~truth], width)


def _start(cohort: Cohort, rule: Rule, scores: Floats, truth: Bools, floor: float) -> tuple[int, float]:
    """The row of `scores` that ranks the trees best, and its threshold with the strongest evidence."""
    from scipy.stats import rankdata

    # By AUROC, which is steadier in a small sample than any one cell's counts.
    row = int(rankdata(scores, axis=1)[:, truth].sum(axis=1).argmax())
    thresholds = candidate_thresholds(cohort, rule, scores[row : row + 1])
    evidence = p_values(*_cell_counts(thresholds, truth), floor)[0]
    # Of equals the highest is the safest, and the lower ones are tested after it.
    return row, float(thresholds.values[0, evidence == evidence.min()][-1])


def _lowest_passing(scores: Floats, truth: Bools, start: float, floor: float, risk: float) -> float | None:
    """Lower the threshold from `start` through every one of `scores`, and stop before the first that fails."""
    tried = np.unique(np.r_[0, scores[scores < start], start])[::-1]
    tp, fp = (among.sum() - np.searchsorted(np.sort(scores[among]), tried, "right") for among in (truth, ~truth))
    passing = np.logical_and.accumulate(p_values(tp, fp, floor) <= risk)
    return float(tried[passing][-1]) if passing[0] else None


def _more_trees(thresholds: Thresholds, truth: Bools, floor: float, risk: float) -> int | None:
    """Going by the cell with the strongest evidence on all the trees."""
    tp, fp = _cell_counts(thresholds, truth)
    best = p_values(tp, fp, floor).argmin()
    return more_to_pass(int(tp.flat[best]), int(fp.flat[best]), len(truth), floor, risk, 1 - LEARNING_SHARE)


def certify(cohort: Cohort, min_precision: float = 0.9, confidence: float = 0.9, seed: int = 0) -> Certificate:
    """Of the settings that pass, the one with the most recall.

    Args:
        cohort: The trees, which must be a random sample of those to come, and the rule.
        min_precision: The floor that the precision must reach.
        confidence: The chance, over studies like this one, that no setting below the floor is certified.
        seed: For the split. Trying several until one passes voids the guarantee.
    """
    require_goal(min_precision, confidence, seed)
    truth, rule, risk = known_truth(cohort, fewest=0), Rule.of(cohort), 1 - confidence
    scores = rule.scores(cohort, GRID)[:, cohort.has_truth]
    # Drawn and dealt by name, so that the order of a file's rows changes nothing.
    by_name = np.argsort(np.array(cohort.trees, dtype=object)[cohort.has_truth])
    drawn = by_name[one_of_each(cohort.groups[by_name], seed)]
    learns = np.random.default_rng(seed).permutation(len(drawn)) < LEARNING_SHARE * len(drawn)
    learning, testing = drawn[learns], drawn[~learns]

    row, start = _start(cohort, rule, scores[:, learning], truth[learning], min_precision)
    lowest = _lowest_passing(scores[row, testing], truth[testing], start, min_precision, risk)
    if lowest is None:
        more = _more_trees(candidate_thresholds(cohort, rule, scores[:, drawn]), truth[drawn], min_precision, risk)
        return Certificate(cohort, min_precision, confidence, seed, None, [], None, more)

    offered = np.union1d(candidate_thresholds(cohort, rule, scores[row : row + 1]).values, start)[::-1]
    percentile = row if rule.step.uses_percentile else Setting.percentile
    passed = [Setting(percentile, exact(threshold)) for threshold in offered if lowest <= threshold <= start]
    counts = [Counts.of(scores[row] > setting.threshold, truth, ~truth) for setting in passed]
    best = int(np.argmax([found.tp for found in counts]))
    return Certificate(cohort, min_precision, confidence, seed, passed[best], passed, counts[best], None)

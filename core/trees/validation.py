"""Held-out verdicts and permutation tests. The whole search is redone each time, without the held-out truth."""

import numpy as np

from voirdire.core.arrays import Bools, Ints, group_means
from voirdire.core.judgments.cross_fitting import FOLDS, cross_fit, stratified_folds
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.search import Search


def leave_one_out(search: Search, truth: Bools) -> Bools:
    """Each tree's verdict at the cell of `search` that is best for the `truth` of all the others."""
    tp, fp = search.count(np.array([truth, ~truth]))
    verdicts = np.zeros(len(truth), dtype=bool)
    for is_true in (True, False):
        # Leaving a tree out lowers one count by 1 in the cells that accept it, so each cell has one of two ranks.
        if_rejected = search.ranks(tp, fp)
        if_accepted = search.ranks(np.maximum(tp - is_true, 0), np.maximum(fp - (not is_true), 0))
        contenders = np.maximum(if_rejected, if_accepted) >= np.minimum(if_rejected, if_accepted).max()
        cells, trees = search.cells[contenders], np.flatnonzero(truth == is_true)
        for block in np.array_split(trees, 1 + len(trees) * len(cells) // 1_000_000):
            accepted = search.beaten[cells // search.width, block[:, None]] > cells % search.width
            ranks = np.where(accepted, if_accepted[contenders], if_rejected[contenders])
            verdicts[block] = accepted[np.arange(len(block)), ranks.argmax(axis=1)]
            if search.objective.name == "recall":
                verdicts[block] &= ranks.max(axis=1) > 0
    return verdicts


def cross_validated_verdicts(search: Search, truth: Bools, folds: Ints) -> Bools:
    """Repeats × trees: each verdict at the cell of `search` that is best for the `truth` of the other `folds`."""

    def predict(shown: Ints) -> Bools:
        return search.accepts(search.best(search.count(shown == 1), search.count(shown == 0)))

    return cross_fit(truth, folds, predict, max(1, search.block // FOLDS))


def cross_validate(search: Search, truth: Bools, repeats: int, seed: int, groups: Ints) -> Counts:
    """The held-out counts of `search` against `truth`, over `repeats` deals from `seed` that keep `groups` whole."""
    folds = stratified_folds(group_means(groups, truth.astype(float)) > 0.5, repeats, np.random.default_rng(seed))
    return Counts.of(cross_validated_verdicts(search, truth, folds[:, groups]), truth, ~truth)


def permutation_p(search: Search, truth: Bools, permutations: int, seed: int) -> float:
    """How often, in so many `permutations` from `seed`, a shuffled `truth` lets the same `search` gain as much."""
    random = np.random.default_rng(seed)
    tp, accepted = search.count(np.array([truth, np.ones_like(truth)]))
    observed = search.objective.gain(tp, accepted - tp).max()
    needed = _fewest_true_positives(search, accepted, observed)
    as_good = 0
    for start in range(0, permutations, search.block):
        shuffled = random.permuted(np.tile(truth, (min(search.block, permutations - start), 1)), axis=1)
        as_good += int((search.count(shuffled) >= needed).any(axis=1).sum())
    return (as_good + 1) / (permutations + 1)


def _fewest_true_positives(search: Search, accepted: Ints, gain: int) -> Ints:
    """Shuffling leaves what a cell accepts unchanged, and its gain rises with its true positives: bisect for them."""
    low, high = np.zeros_like(accepted), accepted + 1
    while (open_ := low < high).any():
        middle = (low + high) // 2
        enough = search.objective.gain(middle, accepted - middle) >= gain
        low, high = np.where(open_ & ~enough, middle + 1, low), np.where(open_ & enough, middle, high)
    return low

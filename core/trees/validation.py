"""Held-out verdicts and permutation tests. The whole search is redone each time, without the held-out truth."""

import numpy as np

from voirdire.core.arrays import Bools, Ints
from voirdire.core.trees.counts import Counts
from voirdire.core.trees.engine import GRID
from voirdire.core.trees.search import Search

FOLDS = 5


def leave_one_out(search: Search, truth: Bools) -> Bools:
    """Each tree's verdict at the setting that is best for all the others."""
    tp, fp = search.count(np.array([truth, ~truth]))
    verdicts = np.zeros(len(truth), dtype=bool)
    for is_true in (True, False):
        # Leaving a tree out lowers one count by 1 in the cells that accept it, so each cell has one of two ranks.
        if_rejected = search.ranks(tp, fp)
        if_accepted = search.ranks(np.maximum(tp - is_true, 0), np.maximum(fp - (not is_true), 0))
        contenders = np.maximum(if_rejected, if_accepted) >= np.minimum(if_rejected, if_accepted).max()
        cells, trees = search.cells[contenders], np.flatnonzero(truth == is_true)
        for block in np.array_split(trees, 1 + len(trees) * len(cells) // 1_000_000):
            accepted = search.beaten[cells // len(GRID), block[:, None]] > cells % len(GRID)
            ranks = np.where(accepted, if_accepted[contenders], if_rejected[contenders])
            verdicts[block] = accepted[np.arange(len(block)), ranks.argmax(axis=1)]
            if search.objective.name == "recall":
                verdicts[block] &= ranks.max(axis=1) > 0
    return verdicts


def stratified_folds(truth: Bools, repeats: int, random: np.random.Generator) -> Ints:
    """Repeats × trees. scikit-learn's splitter gives the same design, but takes longer than all the fitting."""
    folds = np.empty((repeats, len(truth)), dtype=np.int8)
    dealt = 0
    for members in (truth, ~truth):
        hand = (dealt + np.arange(members.sum())) % FOLDS
        folds[:, members] = random.permuted(np.tile(hand.astype(np.int8), (repeats, 1)), axis=1)
        dealt += len(hand)
    return folds


def cross_validated_verdicts(search: Search, truth: Bools, folds: Ints) -> Bools:
    """Repeats × trees: each tree's verdict at the setting that is best for the other folds."""
    tp, fp = search.count(np.array([truth, ~truth]))
    verdicts, trees = np.empty(folds.shape, dtype=bool), np.arange(len(truth))
    for start in range(0, len(folds), step := max(1, search.block // FOLDS)):
        block = folds[start : start + step]
        held_out = (block[:, None, :] == np.arange(FOLDS)[:, None]).reshape(-1, len(truth))
        cells = search.best(tp - search.count(held_out & truth), fp - search.count(held_out & ~truth))
        verdicts[start : start + step] = search.accepts(np.take_along_axis(cells.reshape(-1, FOLDS), block, 1), trees)
    return verdicts


def cross_validate(search: Search, truth: Bools, repeats: int, seed: int) -> Counts:
    """Counts pooled over the repeats."""
    verdicts = cross_validated_verdicts(search, truth, stratified_folds(truth, repeats, np.random.default_rng(seed)))
    return Counts.of(verdicts, truth, ~truth)


def permutation_p(search: Search, truth: Bools, permutations: int, seed: int) -> float:
    """How often shuffled truths let the same search gain as much."""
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

"""The one driver for held-out predictions. Whatever is fitted sees the truth with its held-out fold blanked."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.judgments.aggregators import Aggregator
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable

FOLDS = 5


def stratified_folds(strata: Ints | Bools, repeats: int, random: np.random.Generator) -> Ints:
    """Repeats × items: each item's fold, with every value of `strata` dealt evenly.

    scikit-learn's splitter gives the same design, but takes longer than all the fitting.
    """
    folds = np.empty((repeats, len(strata)), dtype=np.int8)
    dealt = 0
    for stratum in np.unique(strata)[::-1]:
        members = strata == stratum
        hand = (dealt + np.arange(members.sum())) % FOLDS
        folds[:, members] = random.permuted(np.tile(hand.astype(np.int8), (repeats, 1)), axis=1)
        dealt += len(hand)
    return folds


def table_folds(table: JudgmentTable, seed: int = 0) -> Ints:
    """1 × items: folds that keep each group whole, and share out the items of known truth evenly.

    They are not stratified by the truth's value, so that no item's truth can move its own prediction.
    """
    has_truth = np.bincount(table.groups, table.has_truth) > 0
    return stratified_folds(has_truth, 1, np.random.default_rng(seed))[:, table.groups]


def cross_fit(
    truth: Ints | Bools, folds: Ints, predict: Callable[[Ints], NDArray[Any]], repeats_at_once: int = 1
) -> NDArray[Any]:
    """Repeats × items × …: each item's prediction, from a fit that was not shown the truth of its fold.

    Args:
        truth: Each item's category as a position (or False and True), or UNKNOWN.
        folds: Repeats × items, numbered from 0.
        predict: Takes splits × items, each row the truth with one fold set to UNKNOWN. It fits on each row, and
            returns splits × items × … predictions, of which only the held-out ones are kept.
        repeats_at_once: How many repeats' splits `predict` gets in one call.
    """
    count, items = int(folds.max()) + 1, np.arange(len(truth))
    compact = truth.astype(np.int8 if truth.max() < 128 else np.int32)
    kept = []
    for start in range(0, len(folds), repeats_at_once):
        block = folds[start : start + repeats_at_once]
        held_out = (block[:, None, :] == np.arange(count)[:, None]).reshape(-1, len(truth))
        predictions = predict(np.where(held_out, UNKNOWN, compact))
        kept.append(predictions[block + count * np.arange(len(block))[:, None], items])
    return np.concatenate(kept)


def held_out_probabilities(make: Callable[[], Aggregator], table: JudgmentTable, folds: Ints | None = None) -> Floats:
    """Items × columns, from an aggregator that never saw the item's own truth.

    Args:
        make: Gives a fresh aggregator; usually its class. One that needs no truth is fitted once, and shown none.
        table: The judgments, and the truth where it is known.
        folds: 1 × items; by default `table_folds(table)`.
    """
    blind = table.without_truth()
    if not make().needs_truth:
        return make().fit(blind).predict_proba(blind)

    def predict(shown: Ints) -> Floats:
        return np.stack([make().fit(table.with_truth(truth)).predict_proba(blind) for truth in shown])

    return np.asarray(cross_fit(table.truth, table_folds(table) if folds is None else folds, predict)[0])

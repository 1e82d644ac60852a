"""The order in which a panel's judges are asked about each item. No item's own truth has a part in it."""

import numpy as np

from voirdire.core.arrays import Ints
from voirdire.core.judgments.table import JudgmentTable


def is_crowd(table: JudgmentTable) -> bool:
    """Whether items mostly have other judges: no one set of the `table`'s judges shares half of them."""
    rows, items, judges, _ = table.replies
    marks = np.random.default_rng(0).integers(1, 2**30, len(table.judges))
    sets = np.bincount(items, marks[judges] * table.variant_shares[rows]).round()
    sizes = np.unique(sets[sets > 0], return_counts=True)[1]
    return bool(2 * sizes.max() < sizes.sum())


def turns_by(table: JudgmentTable, keys: Ints) -> Ints:
    """For each of the `table`'s replies, how many of its item's judges have lower `keys`. Variants share a key."""
    items = table.replies.items
    if (np.bincount(items, table.variant_shares[table.replies.rows]).round() == keys.max() + 1).all():
        return keys  # every item has every judge
    order = np.argsort(ranked := items * (keys.max() + 1) + keys)
    cells = np.cumsum(np.diff(ranked[order], prepend=-1) > 0)
    turns = np.empty(len(items), int)
    turns[order] = cells - np.maximum.accumulate(np.where(np.diff(items[order], prepend=-1) > 0, cells, 0))
    return turns


def drawn_keys(table: JudgmentTable, seed: int) -> Ints:
    """Keys for `turns_by` that put each item's judges of the `table` in an order of its own, drawn with `seed`."""
    cells = table.cell_of[table.replies.rows]
    return np.random.default_rng(seed).permutation(len(table.judgments))[cells]

"""Finding items to look into, and one item with everything that was said about it."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from voirdire.core.arrays import Bools, Ints
from voirdire.core.judgments.aggregators import leaders
from voirdire.core.judgments.aggregators.majority import Majority
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.judgments.leaderboard import flipped_cells
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable


def _items_of(table: JudgmentTable, rows: Ints | Bools) -> Bools:
    return np.asarray(np.bincount(table.item_of[rows], minlength=len(table.items)) > 0)


def _flipped(audit: Audit) -> Bools:
    rows, differs = flipped_cells(audit.table)
    return _items_of(audit.table, rows[differs])


def _failed(audit: Audit) -> Bools:
    return _items_of(audit.table, audit.table.scored & (audit.table.choices == UNKNOWN))


def _far_off(audit: Audit) -> Bools:
    return np.asarray(audit.yardstick.errors(audit.pooled).reindex(audit.table.items.index).abs() >= 1)


# The key in a URL -> its label, and the items that it keeps.
FILTERS: Mapping[str, tuple[str, Callable[[Audit], Bools]]] = {
    "all": ("All", lambda audit: np.ones(len(audit.table.items), dtype=bool)),
    "vote-wrong": ("The vote is wrong", lambda audit: audit.vote_hits == 0),
    "vote-tied": ("The vote is tied", lambda audit: leaders(Majority().predict_proba(audit.voters)).sum(axis=1) > 1),
    "disputed": ("Judges disagree", lambda audit: (audit.voters.tally() > 0).sum(axis=1) > 1),
    "unanimous": ("Unanimous", lambda audit: audit.unanimous),
    "unanimous-wrong": ("Unanimous and wrong", lambda audit: audit.unanimous_wrong),
    "anyone-right": ("Somebody is right", lambda audit: audit.any_right),
    "nobody-right": ("Nobody is right", lambda audit: audit.scored_items & ~audit.any_right),
    "flipped": ("A judge flips", _flipped),
    "failed": ("A judge gave no answer", _failed),
}
# A rating is not right or wrong, but near or far.
RATING_FILTERS = {
    "vote-wrong": ("The panel's mean is a point or more off", _far_off),
    **{key: FILTERS[key] for key in ("all", "disputed", "flipped", "failed")},
}


def wrong_rows(audit: Audit, judge: str) -> Ints:
    """The named `judge`'s judgments that the `audit` scores as wrong, by item; of ratings, the furthest off first."""
    rows = np.flatnonzero((audit.table.judge_of == audit.position(judge)) & (audit.scoring.hits == 0))
    off = np.abs(audit.table.values - audit.scoring.expected)[rows]
    return rows[np.argsort(audit.table.item_of[rows] if audit.counts_hits else -off, kind="stable")]


def items_wrong_by(audit: Audit, judge: str) -> Bools:
    """The items of the `audit` on which the named `judge` was wrong in some variant."""
    return _items_of(audit.table, wrong_rows(audit, judge))


def answer_text(table: JudgmentTable, item: int, choice: int) -> str:
    """The category `choice`, with the wording that the `table`'s `item` gives it."""
    candidates = table.items["candidates"].iat[item]
    return (
        f"({table.categories[choice]}) {candidates[choice]}"
        if isinstance(candidates, tuple)
        else table.categories[choice]
    )


def judgments_at(table: JudgmentTable, rows: Ints) -> list[Judgment]:
    """The `table`'s judgments at the positions `rows`."""
    return [
        Judgment(
            None if table.choices[row] == UNKNOWN else table.values[row],
            said.explanation,
            failure_kind=table.failures.iat[row],
            item=table.items["item"].iat[said.item_row],
            judge=said.judge,
            variant=said.variant,
        )
        for row, said in zip(rows, table.judgments.take(rows).itertuples(), strict=True)
    ]


def earlier_steps(table: JudgmentTable, item: int) -> list[str]:
    """The texts that stand before the `table`'s `item` in its chain."""
    items = table.items
    before = (items["tree"] == items["tree"].iat[item]) & (items["position"] < items["position"].iat[item])
    return list(items[before].sort_values("position")["text"])


def title(item: Any) -> str:
    """What tells an `item`, a row of a table's items, from the others: a chain's steps share their context."""
    return str(item.text if item.position or item.candidates or not item.context else item.context)

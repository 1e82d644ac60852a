"""What judges are scored against: the truth, the people's consensus, or failing both, one another."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.aggregators import leaders, shares
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.words import listing

REFERENCES = {"truth": "the truth", "people": "the people's consensus", "peers": "the other judges' consensus"}


@dataclass(frozen=True, eq=False)
class Scoring:
    """A table with its reference in the place of the truth.

    Attributes:
        table: Under a consensus, those who make it are off the panel, and a tie in it shares its credit.
        reference: A key of REFERENCES.
        referees: The judges who make the consensus. Each of them is scored against the others alone.
        hits: What each judgment earns, from 0 to 1; NaN where it is not scored or has no reference.
    """

    table: JudgmentTable
    reference: str
    referees: Bools
    hits: Floats

    @cached_property
    def checked(self) -> Ints:
        """The rows of the judgments that have a score."""
        return np.flatnonzero(~np.isnan(self.hits))

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """A row for each judge and item with a score: their positions, and `hit`, the mean over the variants."""
        table, rows = self.table, self.checked
        cells = table.cell_of[rows]
        sizes = np.bincount(cells)
        a_row = np.zeros(len(sizes), dtype=int)
        a_row[cells] = rows
        a_row, hit = a_row[sizes > 0], np.bincount(cells, self.hits[rows])[sizes > 0] / sizes[sizes > 0]
        return pd.DataFrame({"item": table.item_of[a_row], "judge": table.judge_of[a_row], "hit": hit})

    def hits_by_item(self, judge: int) -> Floats:
        """What the judge at position `judge` earns on each item; NaN where it has no score."""
        own, hits = self.outcomes[self.outcomes["judge"] == judge], np.full(len(self.table.items), np.nan)
        hits[own["item"].to_numpy()] = own["hit"].to_numpy()
        return hits

    def take(self, rows: Ints) -> Scoring:
        """On the items at the positions `rows`."""
        kept = np.zeros(len(self.table.items), dtype=bool)
        kept[rows] = True
        return replace(self, table=self.table.take(rows), hits=self.hits[kept[self.table.item_of]])


def of_kind(table: JudgmentTable, *kinds: str) -> Bools:
    """Which of the `table`'s judges are of one of these `kinds`."""
    return np.array([judge.kind in kinds for judge in table.judges.values()], dtype=bool)


def possible_references(table: JudgmentTable) -> list[str]:
    """The references that the `table` allows, the default first."""
    people = of_kind(table, "person")
    possible = {"truth": table.has_truth.any(), "people": people.any() and len(people) > 1}
    return [name for name, is_possible in possible.items() if is_possible] or ["peers"]


def support_of(table: JudgmentTable, judges: Bools) -> Floats:
    """Items × categories: the votes of the `judges` marked, each judge's variants together counting once."""
    rows = np.flatnonzero(judges[table.judge_of] & (table.choices != UNKNOWN))
    cells = table.item_of[rows] * len(table.categories) + table.choices[rows]
    return np.bincount(cells, table.variant_shares[rows], np.prod(table.shape)).reshape(table.shape).astype(float)


def others_support(table: JudgmentTable, judges: Bools, rows: Ints) -> Floats:
    """Rows × categories: for each judgment in `rows`, the votes on its item of the `judges` other than its own."""
    width, voted = len(table.categories), np.flatnonzero(judges[table.judge_of] & (table.choices != UNKNOWN))
    cells = table.cell_of[voted] * width + table.choices[voted]
    own = np.bincount(cells, table.variant_shares[voted], len(table.judgments) * width).reshape(-1, width)
    return np.asarray((support_of(table, judges)[table.item_of[rows]] - own[table.cell_of[rows]]).round(9))


def _with_consensus(table: JudgmentTable, referees: Bools) -> JudgmentTable:
    commonest = leaders(support_of(table, referees))
    tied = np.flatnonzero(commonest.sum(axis=1) > 1)
    also_right = pd.Series([tuple(np.flatnonzero(row)) for row in commonest[tied]], tied, dtype=object)
    truth = np.where(commonest.any(axis=1), commonest.argmax(axis=1), UNKNOWN)
    items = table.items.assign(truth=truth, also_right=also_right)
    return replace(table, items=items, ties_share_credit=True).with_panel(~referees)


def score_against(table: JudgmentTable, reference: str | None = None) -> Scoring:
    """Score every judgment of the `table` against `reference`; by default the first of `possible_references`."""
    possible = possible_references(table)
    reference = reference or possible[0]
    if reference not in REFERENCES:
        raise VoirdireError(f"“{reference}” is no reference. Choose one of: {listing(REFERENCES)}.")
    if reference == "truth" and reference not in possible:
        raise CannotCompute(
            f"No {table.noun} has a known truth. Leave the reference out to use {REFERENCES[possible[0]]}."
        )
    if reference == "people" and reference not in possible:
        raise CannotCompute("The people's consensus needs a judge of the kind “person”, and one more judge to compare.")
    kinds = {"truth": (), "people": ("person",), "peers": ("person", "model", "simulated")}[reference]
    referees = of_kind(table, *kinds)
    table = table if reference == "truth" else _with_consensus(table, referees)

    answered, has_reference = table.choices != UNKNOWN, table.has_truth[table.item_of]
    hits = table.worth[table.item_of, table.choices] * answered
    if len(rows := np.flatnonzero(referees[table.judge_of])):
        others = shares(leaders(others_support(table, referees, rows)).astype(float))
        hits[rows] = others[np.arange(len(rows)), table.choices[rows]] * answered[rows]
        has_reference[rows] = others.any(axis=1)
    return Scoring(table, reference, referees, np.where(table.scored & has_reference, hits, np.nan))

"""What judges are scored against: the truth, the people's consensus, or failing both, one another."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, known_means, totals
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.aggregators import leaders, shares
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.judgments.yardsticks import ACCURACY, YARDSTICKS, Yardstick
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
        due: The category that each judgment is held to. Of several right ones, that is the one which it names.
        expected: The reference's value for each judgment on an ordered scale, or NaN.
    """

    table: JudgmentTable
    reference: str
    referees: Bools
    hits: Floats
    due: Ints
    expected: Floats

    @property
    def yardstick(self) -> Yardstick:
        return YARDSTICKS[self.table.scale.ranked_by]

    @property
    def reference_name(self) -> str:
        """The reference in a sentence. Where judges are ranked by correlation, a consensus is a mean."""
        return REFERENCES[self.reference].replace("consensus", "consensus" if self.yardstick is ACCURACY else "mean")

    @property
    def reference_label(self) -> str:
        """The same as a heading."""
        return self.reference_name.removeprefix("the ").capitalize()

    @cached_property
    def is_graded(self) -> bool:
        """Whether the reference lies on the judges' own ordered scale, so that they have an error in its points."""
        return self.table.scale.is_ordered and self.reference != "peers" and self.table.items["value"].notna().any()

    @cached_property
    def checked(self) -> Ints:
        """The rows of the judgments that have a score."""
        return np.flatnonzero(~np.isnan(self.hits))

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """Outcomes as `yardsticks` has them, for each `judge` by position. Its variants on an item are averaged."""
        table, rows = self.table, self.checked
        _, first, cells = np.unique(table.cell_of[rows], return_index=True, return_inverse=True)
        columns = {"hit": self.hits, "value": table.values, "expected": self.expected}
        means = {name: known_means(cells, values[rows], len(first)) for name, values in columns.items()}
        items = table.item_of[rows[first]]
        return pd.DataFrame(
            {"item": items, "judge": table.judge_of[rows[first]], "group": table.groups[items], **means}, items
        )

    @cached_property
    def _rows_by_judge(self) -> dict[int, Ints]:
        return dict(self.outcomes.groupby("judge").indices)

    def outcomes_of(self, judge: int) -> pd.DataFrame:
        """Those of the judge at position `judge`."""
        return self.outcomes.take(self._rows_by_judge.get(judge, []))

    def hits_by_item(self, judge: int) -> Floats:
        """What the judge at position `judge` earns on each item; NaN where it has no score."""
        return np.asarray(self.outcomes_of(judge)["hit"].reindex(self.table.items.index).to_numpy())

    def take(self, rows: Ints) -> Scoring:
        """On the items at the positions `rows`."""
        kept = np.zeros(len(self.table.items), dtype=bool)
        kept[rows] = True
        own = kept[self.table.item_of]
        table = self.table.take(rows)
        return replace(self, table=table, hits=self.hits[own], due=self.due[own], expected=self.expected[own])


def of_kind(table: JudgmentTable, *kinds: str) -> Bools:
    """Which of the `table`'s judges are of one of these `kinds`."""
    return np.array([judge.kind in kinds for judge in table.judges.values()], dtype=bool)


def possible_references(table: JudgmentTable) -> list[str]:
    """The references that the `table` allows, the default first."""
    people = of_kind(table, "person")
    possible = {"truth": table.has_truth.any(), "people": people.any() and len(people) > 1}
    return [name for name, is_possible in possible.items() if is_possible] or ["peers"]


def support_of(table: JudgmentTable, judges: Bools) -> Floats:
    """Items × columns: the votes of the `judges` marked, each judge's variants together counting once."""
    rows = np.flatnonzero(judges[table.judge_of] & (table.choices != UNKNOWN))
    return totals((table.item_of[rows], table.places[rows]), table.variant_shares[rows], table.shape)


def others_support(table: JudgmentTable, judges: Bools, rows: Ints) -> Floats:
    """Rows × columns: for each judgment in `rows`, the votes on its item of the `judges` other than its own."""
    voted = np.flatnonzero(judges[table.judge_of] & (table.choices != UNKNOWN))
    cells = table.cell_of[voted], table.places[voted]
    own = totals(cells, table.variant_shares[voted], (len(table.judgments), table.shape[1]))
    return np.asarray((support_of(table, judges)[table.item_of[rows]] - own[table.cell_of[rows]]).round(9))


def others_mean(table: JudgmentTable, judges: Bools) -> Floats:
    """For each judgment, the mean value on its item of the `judges` other than its own; NaN where there is none."""
    weights = table.variant_shares * judges[table.judge_of] * (table.choices != UNKNOWN)
    count, total = (
        np.bincount(table.item_of, values)[table.item_of] - np.bincount(table.cell_of, values)[table.cell_of]
        for values in (weights, weights * np.nan_to_num(table.values))
    )
    return np.asarray((total / np.where(count > 1e-6, count, np.nan)).round(9))


def _with_consensus(table: JudgmentTable, referees: Bools) -> JudgmentTable:
    commonest = leaders(support_of(table, referees))
    tied = np.flatnonzero(commonest.sum(axis=1) > 1)
    also_right = pd.Series([tuple(table.columns[row][commonest[row]]) for row in tied], tied, dtype=object)
    truth = np.where(commonest.any(axis=1), table.columns[np.arange(len(commonest)), commonest.argmax(axis=1)], UNKNOWN)
    items = table.items.assign(truth=truth, also_right=also_right, value=table.mean_values(referees))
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

    items, answered, due = table.item_of, table.choices != UNKNOWN, table.truth[table.item_of]
    hits, expected = table.worth[items, table.places] * answered, table.expected[items]
    if len(rows := np.flatnonzero(referees[table.judge_of])):
        others = shares(leaders(others_support(table, referees, rows)).astype(float))
        hits[rows] = others[np.arange(len(rows)), table.places[rows]] * answered[rows]
        due[rows] = np.where(others.any(axis=1), table.columns[items[rows], others.argmax(axis=1)], UNKNOWN)
        expected[rows] = others_mean(table, referees)[rows]
    hits = np.where(table.scored & (due != UNKNOWN), hits, np.nan)
    due = (
        np.where(hits > 0, table.choices, due)
        if table.scale.ranked_by == "accuracy"
        else table.scale.positions(expected)
    )
    return Scoring(table, reference, referees, hits, due, expected)

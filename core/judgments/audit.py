"""The audit of a table of judgments: whom to trust, whether the panel helps, and where it fails."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.aggregators import Aggregator, aggregators, credit, leaders
from voirdire.core.judgments.aggregators.weighted import Weighted
from voirdire.core.judgments.agreement import EPSILON, alt_test, pairwise_agreement
from voirdire.core.judgments.cross_fitting import held_out_probabilities, table_folds
from voirdire.core.judgments.dependence import (
    MOST_IN_MATRIX,
    Dependence,
    dependence,
    error_correlations,
    unanimous_items,
)
from voirdire.core.judgments.intervals import LEVEL, Estimate, mean_share, paired_difference
from voirdire.core.judgments.leaderboard import confusion, leaderboard
from voirdire.core.judgments.reference import Scoring
from voirdire.core.judgments.slices import slice_accuracies, slice_columns, worst_slices
from voirdire.core.judgments.subpanels import costs_per_item, subpanels
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.words import count, listing

FEWEST_TO_FIT = 10
_MOST_LOST = 0.02

Result = TypeVar("Result")


def unless_thin(compute: Callable[[], Result]) -> Result | None:
    """What `compute` gives, or None where the data is too thin for it."""
    try:
        return compute()
    except CannotCompute:
        return None


@dataclass(frozen=True, eq=False)
class Audit:
    """Every part is worked out on first use. One that the data is too thin for raises `CannotCompute`, and says why.

    Attributes:
        scoring: The judgments, scored against their reference.
        by: The metadata column whose slices are compared; by default the one with the fewest values.
        prices: An amount by judge, for the cheapest sub-panel.
        price_per: "judgment" or "million-tokens".
        epsilon: The allowance of the alternative annotator test.
        seed: For the folds.
        unfinished: Whether the job that made these judgments is known to be incomplete.
    """

    scoring: Scoring
    by: str | None = None
    prices: Mapping[str, float] = field(default_factory=dict)
    price_per: str = "judgment"
    epsilon: float = EPSILON
    seed: int = 0
    unfinished: bool = False

    @property
    def table(self) -> JudgmentTable:
        return self.scoring.table

    @property
    def reference(self) -> str:
        return self.scoring.reference

    @cached_property
    def judges(self) -> pd.DataFrame:
        """The leaderboard, as `leaderboard.leaderboard` describes it."""
        return leaderboard(self.scoring)

    @cached_property
    def is_incomplete(self) -> bool:
        """Whether servers lost so much that no conclusion should be drawn."""
        lost, judged = self.judges["lost"], self.judges["judged"]
        return self.unfinished or bool((lost > _MOST_LOST * (lost + judged)).any())

    def position(self, judge: str) -> int:
        """The place of the `judge` with this name in the table."""
        if judge not in self.table.judges:
            raise CannotCompute(f"There is no judge called “{judge}”. The judges are: {listing(self.table.judges)}.")
        return list(self.table.judges).index(judge)

    def confusion(self, judge: str) -> pd.DataFrame:
        """Counts for the named `judge`: a row for each category of the reference, and a column for each answer."""
        return confusion(self.scoring, self.position(judge))

    @cached_property
    def panel_size(self) -> int:
        """How many judges of the panel replied at all."""
        return int(np.count_nonzero(np.bincount(self.table.replies.judges)))

    @cached_property
    def voters(self) -> JudgmentTable:
        """The table that is aggregated. With no panel beside those who make the consensus, they are the panel."""
        return self.table if self.panel_size else self.table.with_panel(self.scoring.referees)

    @cached_property
    def scored_items(self) -> Bools:
        """The items that have a reference and a reply from the panel."""
        return self.table.has_truth & (np.bincount(self.table.replies.items, minlength=len(self.table.items)) > 0)

    @cached_property
    def folds(self) -> Ints:
        return table_folds(self.table, self.seed)

    @cached_property
    def can_fit(self) -> bool:
        """Whether enough independent items have a reference to learn from some and score on the others."""
        return len(np.unique(self.table.groups[self.scored_items])) >= FEWEST_TO_FIT

    @cached_property
    def methods(self) -> dict[str, type[Aggregator]]:
        """The aggregators that suit this table, by name."""
        suited = {name: method for name, method in aggregators().items() if method.suits(self.table)}
        return {name: method for name, method in suited.items() if self.can_fit or not method.needs_truth}

    @cached_property
    def probabilities(self) -> dict[str, Floats]:
        """Each aggregator's items × categories, held out."""
        return {name: held_out_probabilities(method, self.voters, self.folds) for name, method in self.methods.items()}

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row an item: its id, its reference and each aggregator's answer, with " / " between tied ones."""
        names = np.array(self.table.categories, dtype=object)

        def worded(marks: Bools) -> Any:
            patterns, pattern_of = np.unique(marks, axis=0, return_inverse=True)
            return np.array([" / ".join(names[pattern]) for pattern in patterns])[pattern_of]

        answers = {name: worded(leaders(found)) for name, found in self.probabilities.items()}
        return pd.DataFrame({"item": self.table.items["item"], "reference": worded(self.table.right), **answers})

    def require_panel(self) -> None:
        """Raise `CannotCompute` unless there is a panel, and something to score it against."""
        if self.reference == "peers":
            raise CannotCompute(
                "With no truth and no person among the judges, a panel has nothing to be scored against."
            )
        if self.panel_size < 2:
            beside = " beside the people who are the reference" if self.reference == "people" else ""
            raise CannotCompute(f"A panel needs two judges{beside}, and this has {count(self.panel_size, 'judge')}.")
        if not self.scored_items.any():
            raise CannotCompute(f"The panel judged no {self.table.noun} that has a reference.")

    @cached_property
    def constant_answer(self) -> tuple[str, float]:
        """The one category that would score best on every item with a reference, and that score."""
        earned = self.table.worth.sum(axis=0) / max(int(self.table.has_truth.sum()), 1)
        return self.table.categories[int(earned.argmax())], float(earned.max())

    @cached_property
    def vote_hits(self) -> Floats:
        """What the vote earns on each item; NaN where it has no score."""
        return np.where(self.scored_items, credit(self.table.tally(), self.table.worth), np.nan)

    @cached_property
    def aggregator_hits(self) -> dict[str, Floats]:
        """What each aggregator earns on each item, held out; NaN where it has no score."""
        self.require_panel()
        worth = self.table.worth
        return {name: np.where(self.scored_items, credit(p, worth), np.nan) for name, p in self.probabilities.items()}

    def compare(self, first: Floats, second: Floats, level: float = LEVEL) -> Estimate:
        """`first` minus `second`, two arrays of hits by item, where both have a score, with its interval at `level`."""
        both = ~np.isnan(first + second)
        return paired_difference(first[both], second[both], self.table.groups[both], level)

    @cached_property
    def aggregators(self) -> pd.DataFrame:
        """A row an aggregator: its held-out `accuracy` and paired `difference` from the best judge, with bounds."""
        scored, hits, rows = self.scored_items, self.aggregator_hits, []
        for name, earned in hits.items():
            has_rival = "best_judge" in hits and name != "best_judge"
            gain = self.compare(earned, hits["best_judge"]) if has_rival else Estimate(np.nan, np.nan, np.nan)
            accuracy = mean_share(earned[scored], self.table.groups[scored])
            named = {"aggregator": name, "label": self.methods[name].label, "items": int(scored.sum())}
            rows.append({**named, **accuracy.named("accuracy"), **gain.named("difference", "difference_")})
        return pd.DataFrame(rows)

    def _require_fitting(self) -> None:
        self.require_panel()
        if not self.can_fit:
            raise CannotCompute(
                f"Learning from the reference needs it for {FEWEST_TO_FIT} independent {self.table.noun}s."
            )

    @cached_property
    def weights(self) -> pd.Series:
        """Each judge's weight in the fitted weighting, when all the items are used to fit it."""
        self._require_fitting()
        return pd.Series(Weighted().fit(self.table).weights, list(self.table.judges), name="weight").dropna()

    @cached_property
    def dependence(self) -> Dependence:
        self.require_panel()
        return dependence(self.scoring)

    @cached_property
    def error_correlations(self) -> pd.DataFrame:
        """Judges × judges: the correlation of their being right."""
        self.require_panel()
        return error_correlations(self.scoring)

    @cached_property
    def unanimous(self) -> Bools:
        """The items on which every reply of the panel names the same choice."""
        return unanimous_items(self.voters)

    @cached_property
    def any_right(self) -> Bools:
        """The items on which some reply of the panel is right."""
        return np.asarray(((self.table.tally() > 0) & self.table.right).any(axis=1))

    @cached_property
    def unanimous_wrong(self) -> Bools:
        return self.unanimous & self.scored_items & ~self.any_right

    @cached_property
    def subpanels(self) -> pd.DataFrame:
        """The best vote of each size, as `subpanels.subpanels` describes it."""
        self._require_fitting()
        return subpanels(self.table, self.folds)

    @cached_property
    def subpanels_by_cost(self) -> pd.DataFrame:
        """The best vote within each budget. `cost` is for one item."""
        self._require_fitting()
        return subpanels(self.table, self.folds, costs_per_item(self.table, self.prices, self.price_per))

    @cached_property
    def agreement(self) -> pd.DataFrame:
        """Judges × judges: Cohen's kappa for choices, and Spearman's correlation for ratings and credences."""
        return pairwise_agreement(self.table)

    @cached_property
    def alt_test(self) -> pd.DataFrame:
        """Whether each model can replace a person, as `agreement.alt_test` describes it."""
        return alt_test(self.table, self.epsilon)

    @cached_property
    def ceiling(self) -> Estimate:
        """How often a person, left out, agrees with the consensus of the others."""
        rows = self.scoring.checked[self.scoring.referees[self.table.judge_of[self.scoring.checked]]]
        if self.reference != "people" or not len(rows):
            raise CannotCompute("The ceiling needs two people who judged the same items, as the reference.")
        return mean_share(self.scoring.hits[rows], self.table.groups[self.table.item_of[rows]])

    @cached_property
    def slice_column(self) -> str:
        """`by`, or else the metadata column with the fewest values."""
        if not (columns := [self.by] if self.by else slice_columns(self.table)):
            raise CannotCompute(
                f"These {self.table.noun}s have no metadata that splits them into slices. Any extra column of an "
                "imported table, such as a topic or a source, becomes metadata."
            )
        return columns[0]

    @cached_property
    def compared(self) -> dict[str, Floats]:
        """Hits by item for the vote and for the busiest judges, in the order of the leaderboard."""
        checked = self.judges[self.judges["checked"] > 0]
        if checked.empty:
            raise CannotCompute("No judgment has anything to be scored against, so slices cannot be compared.")
        busiest = checked[checked.index.isin(checked["checked"].nlargest(MOST_IN_MATRIX).index)]
        hits = {name: self.scoring.hits_by_item(position) for position, name in busiest["judge"].items()}
        return {self.vote_name: self.vote_hits, **hits} if self.panel_size > 1 and self.scored_items.any() else hits

    @property
    def vote_name(self) -> str:
        """The vote's name in a table that also lists judges, which none of them has."""
        name = "The models' vote" if self.reference == "people" else "Majority vote"
        return name + " (the panel)" * (name in self.table.judges)

    @cached_property
    def slices(self) -> pd.DataFrame:
        """A row for each `who` (the vote or a judge) and `slice` of `slice_column`, from `slice_accuracies`."""
        column = self.slice_column
        return slice_accuracies(self.table, self.compared, column)

    @cached_property
    def worst_slices(self) -> pd.DataFrame:
        """Where the vote or a judge does worse than elsewhere, over all the metadata: see `slices.worst_slices`."""
        columns = list(dict.fromkeys([self.slice_column, *slice_columns(self.table)]))
        return worst_slices(self.table, self.compared, columns)

    def narrowed(self, rows: Ints) -> Self:
        """The audit of the items at the positions `rows`. Aggregators keep the answers that they gave here."""
        part = replace(self, scoring=self.scoring.take(rows), by=None)
        held_out = {name: probabilities[rows] for name, probabilities in self.probabilities.items()}
        vars(part).update(probabilities=held_out, methods=self.methods)
        return part

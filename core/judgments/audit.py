"""The audit of a table of judgments: whom to trust, whether the panel helps, and where it fails."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import astuple, dataclass, field, replace
from functools import cached_property, partial
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.aggregators import Aggregator, aggregators, credit, leaders, shares
from voirdire.core.judgments.aggregators.majority import Majority
from voirdire.core.judgments.aggregators.mean_rating import MeanRating
from voirdire.core.judgments.aggregators.weighted import Weighted
from voirdire.core.judgments.agreement import EPSILON, alt_test, pairwise_agreement, panel_alpha
from voirdire.core.judgments.categories import base_rates, classes, confusion
from voirdire.core.judgments.cross_fitting import held_out_probabilities, table_folds
from voirdire.core.judgments.dependence import (
    MOST_IN_MATRIX,
    Dependence,
    dependence,
    error_correlations,
    unanimous_items,
)
from voirdire.core.judgments.intervals import LEVEL, Estimate, paired_difference
from voirdire.core.judgments.leaderboard import leaderboard
from voirdire.core.judgments.reference import Scoring
from voirdire.core.judgments.slices import slice_scores, sliceable, worst_slices
from voirdire.core.judgments.subpanels import costs_per_item, subpanels
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.judgments.yardsticks import ACCURACY, Yardstick
from voirdire.core.words import count, listing

FEWEST_TO_FIT = 10
BEST_JUDGE = "best_judge"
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

    @property
    def yardstick(self) -> Yardstick:
        return self.scoring.yardstick

    @property
    def counts_hits(self) -> bool:
        """Whether an answer is best seen as right or wrong. A rating is not: it can be near."""
        return self.yardstick is ACCURACY

    def require_hits(self) -> None:
        """Raise `CannotCompute` where a count of right answers would mislead."""
        if not self.counts_hits:
            raise CannotCompute(f"This counts right answers, which does not suit {self.table.scale.noun}s.")

    @property
    def is_ranked(self) -> bool:
        """Whether there is anything to rank by. Of two who are each other's only reference, neither can lead."""
        return self.reference == "truth" or len(self.judges) > 2 or self.panel_size > 0

    def require_ranking(self) -> None:
        """Raise `CannotCompute` unless the judges are ranked."""
        if not self.is_ranked:
            raise CannotCompute(
                f"With no truth and only {count(len(self.judges), 'judge')}, nothing shows whom to trust. Import a "
                "truth column, or add judges."
            )

    def scored(self, frame: pd.DataFrame) -> pd.DataFrame:
        """One of the audit's frames, with the score by its `yardstick` as `value`, `low` and `high`."""
        value, low, high = self.yardstick.columns
        return frame.assign(value=frame[value], low=frame[low], high=frame[high])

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
    def classes(self) -> pd.DataFrame:
        """Each judge's recall and precision on each category that occurs, as `categories.classes` describes them."""
        self.require_hits()
        if not self.table.shares_categories:
            raise CannotCompute("Recall and precision need categories that mean the same on every item.")
        found = classes(self.scoring)
        return found[found.groupby("category")[["cases", "said"]].transform("sum").any(axis=1)]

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
        """Each aggregator's items × columns, held out; and those of the best judge who was asked about each item."""
        table = self.voters
        found = {name: held_out_probabilities(method, table, self.folds) for name, method in self.methods.items()}
        if not self.can_fit:
            return found
        ranks, best = self.judges.index.get_indexer(range(len(table.judges))), np.full(len(table.items), np.inf)
        np.minimum.at(best, table.replies.items, ranks[table.replies.judges])
        return {**found, BEST_JUDGE: shares(table.tally(ranks[table.votes.judges] == best[table.votes.items]))}

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row an item: its id, its reference and each aggregator's answer, with " / " between tied ones."""
        table = self.table

        def worded(categories: pd.Series) -> pd.Series:
            names = (categories.map(dict(enumerate(table.categories))) + " / ").astype("str")
            return names.groupby(level=0).sum().str[:-3].reindex(table.items.index, fill_value="")

        marks = {name: leaders(found) for name, found in self.probabilities.items()}
        answers = {name: pd.Series(table.columns[own], own.nonzero()[0]) for name, own in marks.items()}
        columns = {name: worded(own) for name, own in {"reference": table.rights.sort_values(), **answers}.items()}
        means = {} if self.counts_hits else {MeanRating.name: self._values(MeanRating.name).round(4)}
        return pd.DataFrame({"item": table.items["item"], **columns, **means})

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
        earned = base_rates(self.table)
        return earned.idxmax(), float(earned.max())

    def _values(self, method: str) -> Floats:
        """The rating that an aggregator gives each item, or NaN."""
        found = self.probabilities[method]
        weights = found if self.methods[method].averages else shares(leaders(found) * 1.0)
        return np.where(weights.any(axis=1), weights @ self.table.scale.points, np.nan)

    @cached_property
    def _outcomes(self) -> dict[str, pd.DataFrame]:
        """Each aggregator's, held out, as `yardsticks` has them."""
        table, found = self.table, {}
        for name in self.methods:
            columns = {"group": table.groups, "hit": credit(self.probabilities[name], table.worth)}
            rated = {} if self.counts_hits else {"value": self._values(name), "expected": table.expected}
            found[name] = pd.DataFrame(columns | rated)[self.scored_items]
        return found

    @cached_property
    def pooled(self) -> pd.DataFrame:
        """The outcomes of the panel's plain answer: its vote, or its mean rating. They need no fit."""
        table = self.table
        columns = {"group": table.groups, "hit": self.vote_hits, "value": table.mean_values(table.on_panel)}
        return pd.DataFrame({**columns, "expected": table.expected})[self.scored_items]

    @property
    def pooled_method(self) -> type[Aggregator]:
        """The aggregator that gives the `pooled` answer."""
        return Majority if self.counts_hits else MeanRating

    def _hits(self, outcomes: pd.DataFrame) -> Floats:
        return np.asarray(outcomes["hit"].reindex(self.table.items.index).to_numpy())

    @cached_property
    def vote_hits(self) -> Floats:
        """What the vote earns on each item; NaN where it has no score."""
        return np.where(self.scored_items, credit(Majority().predict_proba(self.table), self.table.worth), np.nan)

    @cached_property
    def rivals(self) -> pd.DataFrame:
        """The leaderboard of the panel's judges who have a score, if there is enough to compare a method with them."""
        board = self.judges[self.table.on_panel[self.judges.index] & (self.judges["checked"] > 0)]
        return board if self.can_fit else board.head(0)

    @cached_property
    def aggregator_hits(self) -> dict[str, Floats]:
        """What each aggregator, held out, and the best judge earn on each item; NaN where there is no score."""
        self.require_panel()
        best = {BEST_JUDGE: self.scoring.outcomes_of(self.rivals.index[0])} if len(self.rivals) else {}
        return {name: self._hits(outcomes) for name, outcomes in (self._outcomes | best).items()}

    def compare(self, first: Floats, second: Floats, level: float = LEVEL) -> Estimate:
        """`first` minus `second`, two arrays of hits by item, where both have a score, with its interval at `level`."""
        both = ~np.isnan(first + second)
        return paired_difference(first[both], second[both], self.table.groups[both], level)

    @cached_property
    def aggregators(self) -> pd.DataFrame:
        """A row an aggregator, with its held-out score and its `difference` from the best judge; then that judge's row.

        The difference's interval is `Yardstick.lead`'s: it lies above zero only where every judge is beaten.
        """
        self.require_panel()
        yardsticks, rivals, rows = dict.fromkeys([ACCURACY, self.yardstick]), self.rivals, []
        for name, own in self._outcomes.items():
            row = {"aggregator": name, "label": self.methods[name].label, "items": len(own)}
            for yardstick in yardsticks:
                row |= dict(zip(yardstick.columns, astuple(yardstick.score(own)), strict=True))
            others = map(self.scoring.outcomes_of, rivals.index)
            lead = partial(self.yardstick.lead, own, others, len(rivals), len(self.methods))
            gain = (unless_thin(lead) if len(rivals) else None) or Estimate(np.nan, np.nan, np.nan)
            rows.append(row | gain.named("difference", "difference_"))
        for position, best in rivals.head(1).iterrows():
            row = {"aggregator": BEST_JUDGE, "label": "Best judge", "items": len(self.scoring.outcomes_of(position))}
            rows.append(row | {name: best[name] for own in yardsticks for name in (*own.columns, "judge")})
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
        """Judges × judges: the correlation of their errors."""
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
        """How well a person, left out, agrees with the consensus of the others."""
        outcomes = self.scoring.outcomes[self.scoring.referees[self.scoring.outcomes["judge"]]]
        if self.reference != "people" or np.isnan((found := self.yardstick.score(outcomes)).value):
            raise CannotCompute("The ceiling needs two people who judged the same items, as the reference.")
        return found

    @cached_property
    def alpha(self) -> float:
        """Krippendorff's alpha of the people who are the reference, or else of the panel."""
        return panel_alpha(self.table.with_panel(self.scoring.referees) if self.reference == "people" else self.voters)

    @cached_property
    def slice_column(self) -> str:
        """`by`, or else the metadata column with the fewest values."""
        if not (columns := [self.by] if self.by else sliceable(self.table.metadata)):
            raise CannotCompute(
                f"These {self.table.noun}s have no metadata that splits them into slices. Any extra column of an "
                "imported table, such as a topic or a source, becomes metadata."
            )
        return columns[0]

    @cached_property
    def _compared(self) -> dict[str, pd.DataFrame]:
        checked = self.judges[self.judges["checked"] > 0]
        if checked.empty:
            raise CannotCompute("No judgment has anything to be scored against, so slices cannot be compared.")
        busiest = checked[checked.index.isin(checked["checked"].nlargest(MOST_IN_MATRIX).index)]
        found = {name: self.scoring.outcomes_of(position) for position, name in busiest["judge"].items()}
        return {self.vote_name: self.pooled, **found} if self.panel_size > 1 and self.scored_items.any() else found

    @cached_property
    def compared(self) -> dict[str, Floats]:
        """Hits by item for the vote and for the busiest judges, in the order of the leaderboard."""
        return {name: self._hits(outcomes) for name, outcomes in self._compared.items()}

    @property
    def vote_name(self) -> str:
        """The name of the `pooled` answer in a table that also lists judges, which none of them has."""
        name = self.pooled_method.label
        name = f"The models' {'vote' if self.counts_hits else 'mean'}" if self.reference == "people" else name
        return name + " (the panel)" * (name in self.table.judges)

    def slices_by(self, column: str) -> pd.DataFrame:
        """A row for each `who` (the panel or a judge) and `slice` of this metadata `column`, from `slice_scores`."""
        return slice_scores(self.table, self._compared, column, self.yardstick)

    @cached_property
    def slices(self) -> pd.DataFrame:
        return self.slices_by(self.slice_column)

    @cached_property
    def worst_slices(self) -> pd.DataFrame:
        """Where the vote or a judge does worse than elsewhere, over all the metadata: see `slices.worst_slices`."""
        columns = list(dict.fromkeys([self.slice_column, *sliceable(self.table.metadata)]))
        return worst_slices(self.table, self.compared, columns)

    @cached_property
    def suspects(self) -> pd.Series:
        """By the positions of the items on which the panel contradicts the key, the most suspect first: by how much.

        That is the votes for the leading other answer, less those for the key.
        """
        table = self.table
        if self.reference != "truth":
            return pd.Series(dtype=float)
        tally = table.tally()
        margins = (tally * ~table.right).max(axis=1) - (tally * table.right).max(axis=1)
        found = pd.Series(margins.round(6))[table.has_truth]
        return found[found > 0].sort_values(ascending=False, kind="stable")

    def narrowed(self, rows: Ints) -> Self:
        """The audit of the items at the positions `rows`. Aggregators keep the answers that they gave here."""
        part = replace(self, scoring=self.scoring.take(rows), by=None)
        held_out = {name: probabilities[rows] for name, probabilities in self.probabilities.items()}
        vars(part).update(probabilities=held_out, methods=self.methods, can_fit=self.can_fit)
        return part

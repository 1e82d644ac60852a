"""Ask so many judges, decide where so many of them agree, and escalate the rest: at one setting, and at all."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.items import title
from voirdire.core.judgments.merits import accuracies, best_first
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.subpanels import costs_per_item
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.judgments.votes import turns as asking
from voirdire.core.words import count, listing

RANKINGS = {"accuracy": "accuracy", "price": "accuracy for the price"}
OUTCOMES = {"wrong": "Wrong", "escalated": "Escalated", "right": "Right", "unchecked": "Decided, truth unknown"}
# A metric -> the counts that it adds up, those that it divides by, and what it means.
METRICS = {
    "precision": (("right",), ("right", "wrong"), "Of the decided items of known truth, the share decided rightly."),
    "coverage": (
        ("right", "wrong", "unchecked"),
        ("items",),
        "The share of items that are decided, and not escalated.",
    ),
    "accuracy": (("right", "rescued"), ("known",), "The share right, once the escalated items have been answered too."),
    "cost": (("cost",), ("items",), "The mean price of the judgments that one item takes."),
}


@dataclass(frozen=True)
class VoteSetting:
    """Ask so many `judges`, and decide where one answer leads with at least `agreement` votes."""

    judges: int
    agreement: int

    def __str__(self) -> str:
        return f"{self.agreement} of {count(self.judges, 'judge')}"


@dataclass(frozen=True, eq=False)
class VoteSweep:
    """Every setting of a panel. Grids are indexed [judges - 1, agreement - 1].

    Attributes:
        audit: Gives the judgments, their reference, the folds and any prices.
        ranked_by: A key of RANKINGS. A crowd is not ranked: each item's judges are drawn from its own.
        escalated_to: The judge who answers what is escalated, and who is then off the panel.
    """

    audit: Audit
    ranked_by: str = "accuracy"
    escalated_to: str | None = None

    def __post_init__(self) -> None:
        whole = self.audit.table
        if whole.scale.is_ordered:
            raise CannotCompute(f"“{whole.name}” holds {whole.scale.noun}s, which have a threshold and no vote.")
        if self.ranked_by not in RANKINGS:
            raise VoirdireError(f"Judges are ranked by {' or by '.join(RANKINGS)}, not by “{self.ranked_by}”.")
        if self.ranked_by == "price" and not self.audit.prices:
            raise VoirdireError("Ranking by price needs prices. Enter them under Judges → Panel, or with --price.")
        if not len(self.table.replies.rows):
            raise CannotCompute(f"No judge of “{whole.name}” is left to vote.")

    @cached_property
    def table(self) -> JudgmentTable:
        """With the voters on its panel, and a truth only where one answer is right whatever they say."""
        audit, table = self.audit, self.audit.voters
        if self.escalated_to is not None:
            table = table.with_panel(
                table.on_panel & (np.arange(len(table.judges)) != audit.position(self.escalated_to))
            )
        if audit.reference == "truth":
            return table
        return table.with_truth(np.where((table.worth.max(axis=1) == 1) & (audit.panel_size > 0), table.truth, UNKNOWN))

    @cached_property
    def asked(self) -> Bools:
        """The items that any voter replied on. No others are counted."""
        return np.asarray(np.bincount(self.table.replies.items, minlength=len(self.table.items)) > 0)

    @cached_property
    def known(self) -> Bools:
        return np.asarray(self.asked & self.table.has_truth)

    def require_truth(self) -> None:
        if self.missing_truth:
            raise CannotCompute(self.missing_truth)

    @property
    def missing_truth(self) -> str:
        """What to do where no decision can be scored; else ""."""
        advice = "Import a truth column, or compare the judges on the Judges page or with `voirdire audit`."
        return f"No {self.table.noun} here has a known truth, so no decision can be scored. {advice}" * (
            not self.known.any()
        )

    @cached_property
    def is_drawn(self) -> bool:
        return asking.is_crowd(self.table) or not self.known.any()

    @cached_property
    def prices(self) -> Floats:
        """Each judge's cost an item; NaN for one without a price."""
        if not self.audit.prices:
            return np.full(len(self.table.judges), np.nan)
        return costs_per_item(self.table, self.audit.prices, self.audit.price_per)

    @cached_property
    def _orders(self) -> Ints:
        merits = accuracies(self.table, self.audit.folds[0])
        return best_first(self.table, merits / self.prices.clip(1e-300) if self.ranked_by == "price" else merits)

    @property
    def ranking(self) -> list[str]:
        """The voters as all the items together rank them, which is the order for new ones. A crowd has none."""
        names, sits = list(self.table.judges), np.bincount(self.table.replies.judges, minlength=len(self.table.judges))
        return [] if self.is_drawn else [names[judge] for judge in self._orders[-1] if sits[judge]]

    @cached_property
    def turns(self) -> Ints:
        """For each of the table's replies, how many judges are asked about its item before its own."""
        _, items, judges, _ = self.table.replies
        if self.is_drawn:
            return asking.turns_by(self.table, asking.drawn_keys(self.table, self.audit.seed))
        return asking.turns_by(self.table, self._orders.argsort(axis=1)[self.audit.folds[0][items], judges])

    @cached_property
    def most(self) -> int:
        """The most judges that any item has."""
        return int(self.turns.max()) + 1

    def _tallies(self) -> Iterator[Floats]:
        """Columns × items: the votes so far, after each turn. One array is reused."""
        rows, items, _, choices = self.table.replies
        tally = np.zeros(self.table.shape[::-1], np.float32)
        order = np.argsort(self.turns.astype(np.min_scalar_type(self.most)), kind="stable")
        weights = (self.table.variant_shares[rows] * (choices != UNKNOWN)).astype(np.float32)
        cells = choices.clip(0) * len(self.table.items) + items
        for own in np.split(order, np.cumsum(np.bincount(self.turns))[:-1]):
            np.add.at(tally.reshape(-1), cells[own], weights[own])
            yield tally

    @cached_property
    def leaders(self) -> tuple[Ints, Ints]:
        """Each a row for every number of judges: the leading answer's whole votes, 0 in a tie, and its column."""
        leads, columns = np.empty((2, self.most, len(self.table.items)), np.int16)
        places = np.arange(self.table.shape[1], dtype=np.int16)[:, None]
        for turn, tally in enumerate(self._tallies()):
            top = tally.max(axis=0)
            is_top = tally > top - 1e-3
            is_alone = is_top.sum(axis=0, dtype=np.int16) == 1
            leads[turn] = (top + 1e-3) * is_alone
            columns[turn] = (is_top * places).max(axis=0)
        return leads, columns

    @cached_property
    def hits(self) -> Bools:
        """Judges asked × items: whether the leading answer is right."""
        right = self.table.right
        return np.asarray(right.ravel()[self.leaders[1] + right.shape[1] * np.arange(len(right))])

    @cached_property
    def second_opinions(self) -> Floats:
        """What the judge who gets the escalated items earns on each; NaN where it was not asked."""
        if self.escalated_to is None:
            return np.full(len(self.table.items), np.nan)
        return self.audit.scoring.hits_by_item(self.audit.position(self.escalated_to))

    def counts_among(self, among: Bools) -> dict[str, Any]:
        """The grid of every count that METRICS and OUTCOMES name, but for the cost, on the items `among`."""
        leads, among, width = self.leaders[0], among & self.asked, self.most + 1

        def decided(codes: Ints, kinds: int, weights: Floats | None = None) -> Any:
            each = np.array([np.bincount(row, weights, kinds * width) for row in codes]).reshape(-1, kinds, width)
            return each[:, :, ::-1].cumsum(axis=2)[:, :, -2::-1].swapaxes(0, 1)

        kinds = np.where(among, np.where(self.known, 0, 2), 3).astype(np.int16) + (self.hits & among)
        wrong, right, unchecked, _ = decided(kinds * width + leads, 4)
        sizes = {"items": among.sum(), "known": (among & self.known).sum(), "rescued": 0}
        if self.escalated_to is not None:
            earned = np.nan_to_num(self.second_opinions) * (among & self.known)
            sizes["rescued"] = (earned.sum() - decided(leads, 1, earned)[0]).round(6)
        found = {
            "right": right,
            "wrong": wrong,
            "unchecked": unchecked,
            "escalated": sizes["items"] - right - wrong - unchecked,
        }
        return found | {name: np.broadcast_to(size, right.shape) for name, size in sizes.items()}

    @cached_property
    def counts(self) -> dict[str, Any]:
        """`counts_among` all the items, with their total "cost": NaN where a judge without a price is asked."""
        found = self.counts_among(self.asked)
        if not self.audit.prices:
            return found | {"cost": np.full(found["right"].shape, np.nan)}
        rows, _, judges, _ = self.table.replies
        voting = np.bincount(self.turns, self.prices[judges] * self.table.variant_shares[rows]).cumsum()
        further = 0 if self.escalated_to is None else self.prices[self.audit.position(self.escalated_to)]
        return found | {"cost": voting[:, None] + found["escalated"] * further}

    @property
    def is_possible(self) -> Bools:
        """The cells that need no more agreement than there are judges."""
        return np.tri(self.most, dtype=bool)

    @property
    def metrics(self) -> list[str]:
        """Those of METRICS that can be told here."""
        has_truth, is_priced = bool(self.known.any()), not np.isnan(self.counts["cost"]).all()
        told = {"precision": has_truth, "accuracy": has_truth and self.escalated_to is not None, "cost": is_priced}
        return [name for name in METRICS if told.get(name, True)]

    def grid(self, metric: str) -> Floats:
        """The `metric` in every cell, with NaN where it is undefined."""
        if metric not in METRICS:
            raise VoirdireError(f"“{metric}” is not a metric. Choose one of: {listing(METRICS)}.")
        part, whole = (sum(self.counts[name] for name in names) for names in METRICS[metric][:2])
        return np.asarray(
            np.divide(part, whole, out=np.full(np.shape(part), np.nan), where=self.is_possible & (whole > 0))
        )

    def setting(self, judges: int | None = None, agreement: int | None = None) -> VoteSetting:
        """So many `judges`, by default all, and so much `agreement`, by default a majority."""
        judges = self.most if judges is None else judges
        agreement = judges // 2 + 1 if agreement is None else agreement
        if not 1 <= judges <= self.most:
            raise VoirdireError(f"From 1 to {count(self.most, 'judge')} can be asked here, not {judges}.")
        if not 1 <= agreement <= judges:
            raise VoirdireError(f"From 1 to {judges} of {count(judges, 'judge')} can agree, not {agreement}.")
        return VoteSetting(judges, agreement)

    def at(self, judges: int | None = None, agreement: int | None = None) -> Decisions:
        """The decisions at the `setting` of these `judges` and this `agreement`."""
        return Decisions(self, self.setting(judges, agreement))

    def with_truth(self, truth: Ints) -> VoteSweep:
        """The same votes, ranked and scored by another `truth`."""
        other = replace(self)
        vars(other).update(table=self.table.with_truth(truth), is_drawn=self.is_drawn)
        return other

    def to_frame(self) -> pd.DataFrame:
        """A row a setting."""
        judges, agreement = np.indices(self.is_possible.shape) + 1
        grids = {"judges": judges, "agreement": agreement, **{name: self.counts[name] for name in OUTCOMES}}
        grids |= {metric: self.grid(metric) for metric in self.metrics}
        return pd.DataFrame({name: grid[self.is_possible] for name, grid in grids.items()})


@dataclass(frozen=True, eq=False)
class Decisions:
    """A `sweep` at one `setting`."""

    sweep: VoteSweep
    setting: VoteSetting

    @property
    def cell(self) -> tuple[int, int]:
        return self.setting.judges - 1, self.setting.agreement - 1

    @property
    def counts(self) -> dict[str, Any]:
        return {name: grid[self.cell].item() for name, grid in self.sweep.counts.items()}

    @property
    def leads(self) -> Ints:
        return np.asarray(self.sweep.leaders[0][self.cell[0]])

    @property
    def outcomes(self) -> Any:
        """Each item's key in OUTCOMES."""
        cases = [self.leads < self.setting.agreement, ~self.sweep.known, self.sweep.hits[self.cell[0]]]
        return np.select(cases, ["escalated", "unchecked", "right"], "wrong")

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """A row an item, under its position: the leading `answer` with its `votes`, the `truth`, and the `outcome`."""
        table, names = self.sweep.table, np.array([*self.sweep.table.categories, ""], dtype=object)
        leading = table.columns[np.arange(len(table.items)), self.sweep.leaders[1][self.cell[0]]]
        columns = {
            "item": table.items["item"],
            "text": list(map(title, table.items.itertuples())),
            "answer": names[np.where(self.leads > 0, leading, UNKNOWN)],
            "votes": self.leads,
            "truth": names[table.truth],
            "outcome": self.outcomes,
        }
        return pd.DataFrame(columns)[self.sweep.asked]

    def to_dict(self) -> dict[str, Any]:
        counts, sweep = self.counts, self.sweep
        metrics = {name: sweep.grid(name)[self.cell].item() if name in sweep.metrics else np.nan for name in METRICS}
        return {
            **vars(self.setting),
            "items": counts["items"],
            "decided": counts["items"] - counts["escalated"],
            **{name: counts[name] for name in OUTCOMES},
            **{name: None if np.isnan(value) else value for name, value in metrics.items()},
            "ranking": sweep.ranking,
            "escalated_to": sweep.escalated_to,
        }

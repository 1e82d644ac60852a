"""Two judges, or two versions of one, on the same items: what the new one fixed, and what it broke."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Ints
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.frames import records
from voirdire.core.judgments.audit import Audit
from voirdire.core.judgments.correction import Observations, corrected_means
from voirdire.core.judgments.intervals import LEVEL, Estimate, paired_difference
from voirdire.core.judgments.slices import MOST_VALUES, sliced
from voirdire.core.words import count, difference, listing, percent, plain

_COLUMNS = ["value", "answers", "old", "new", "fixed", "broken", "difference", "low", "high"]


def successive_versions(judges: Collection[str]) -> list[tuple[str, str]]:
    """Each of the `judges` that is named as a later version, such as "grader v2", after the one before it."""
    pairs = []
    for name in judges:
        if found := re.fullmatch(r"(.*?)([ _-]?\bv)([0-9]{1,4})", name):
            earlier = [f"{found[1]}{found[2]}{int(found[3]) - 1}", *[found[1]] * (found[3] == "2")]
            pairs += [(old, name) for old in earlier if old in judges][:1]
    return pairs


@dataclass(frozen=True, eq=False)
class Comparison:
    """The judge `new` against the judge `old`, by the reference of the `audit`."""

    audit: Audit
    old: str
    new: str

    def __post_init__(self) -> None:
        if self.old == self.new:
            raise VoirdireError(f"Name two different judges, and not “{self.old}” twice.")
        positions = [self.audit.position(name) for name in (self.old, self.new)]
        if self.audit.reference == "peers" or self.audit.scoring.referees[positions].any():
            raise CannotCompute(
                "To tell which of two judges is better takes truths, or people besides those two. Check a sample."
            )
        if self.answers.empty:
            raise CannotCompute(f"“{self.old}” and “{self.new}” share no {self.audit.table.noun} that was checked.")

    @cached_property
    def answers(self) -> pd.DataFrame:
        """A row for each checked `item` that both judged, with their merits `old` and `new`, and its `change`.

        Where both saw the same orders or repeats, each has a row. A merit is a hit, or a rating's error, negated.
        """
        scoring, table = self.audit.scoring, self.audit.table
        merits, step = scoring.hits, 1e-9
        if not self.audit.counts_hits:  # no rating is as bad as the worst one
            worst = np.abs(np.subtract.outer(table.scale.span, scoring.expected)).max(axis=0)
            merits = -np.where(np.isnan(table.values), worst, np.abs(table.values - scoring.expected))
            step = abs(table.scale.points[1] - table.scale.points[0]) / 2
        every = pd.DataFrame({"item": table.item_of, "variant": table.judgments["variant"].cat.codes, "merit": merits})
        checked, judges = every.take(scoring.checked), table.judge_of[scoring.checked]
        both = {role: checked[judges == self.audit.position(getattr(self, role))] for role in ("old", "new")}
        key = ["item", "variant"] if set(both["old"]["variant"]) == set(both["new"]["variant"]) else ["item"]
        means = {role: own.groupby(key)["merit"].mean() for role, own in both.items()}
        rows = pd.concat(means, axis=1, join="inner").reset_index()
        gain = (rows["new"] - rows["old"]).round(9)
        return rows.assign(change=np.sign(gain) * (gain.abs() >= step))

    def _row(self, value: str, rows: pd.DataFrame, level: float) -> tuple[Any, ...]:
        old, new, groups = rows["old"].to_numpy(), rows["new"].to_numpy(), self.audit.table.groups[rows["item"]]
        if self.audit.counts_hits:
            gain = paired_difference(new, old, groups, level)
        else:
            width, nothing = float(np.ptp(self.audit.table.scale.span)), np.full(len(rows), np.nan)
            seen = Observations(nothing, new - old, nothing, groups, (-width, width))
            found = corrected_means(seen, np.zeros(len(rows), int), 1, level, lean=False)
            gain = Estimate(*(float(part[0]) for part in (found.values, found.low, found.high)))
        changes = (int((rows["change"] == sign).sum()) for sign in (1, -1))
        return value, len(rows), abs(float(old.mean())), abs(float(new.mean())), *changes, *vars(gain).values()

    def _by(self, codes: Ints, values: list[str]) -> pd.DataFrame:
        """The intervals hold for all rows at once."""
        parts = self.answers.groupby(codes[self.answers["item"]])
        level = 1 - (1 - LEVEL) / len(parts)
        return pd.DataFrame([self._row(values[code], rows, level) for code, rows in parts], columns=_COLUMNS)

    @cached_property
    def overall(self) -> dict[str, Any]:
        """The `old` and `new` score, the answers `fixed` and `broken`, and the `difference`, where more is better."""
        return dict(zip(_COLUMNS[1:], self._row("", self.answers, LEVEL)[1:], strict=True))

    @cached_property
    def true_categories(self) -> Ints:
        """Of each item, as a position among the table's."""
        table = self.audit.table
        return table.truth if self.audit.counts_hits else table.scale.positions(table.expected)

    @cached_property
    def categories(self) -> pd.DataFrame:
        """As `overall`, with a row for each `value` of the reference, where that means the same on every item."""
        table = self.audit.table
        if not table.shares_categories or len(table.categories) > MOST_VALUES:
            return pd.DataFrame(columns=_COLUMNS)
        return self._by(self.true_categories, list(table.categories))

    def by(self, column: str) -> pd.DataFrame:
        """As `overall`, with a row for each `value` of this metadata `column`."""
        return self._by(*sliced(self.audit.table.metadata, column))

    @property
    def worse(self) -> list[str]:
        """The categories on which `new` is worse beyond chance."""
        return list(self.categories["value"][self.categories["high"] < 0])

    @property
    def has_regressed(self) -> bool:
        return bool(self.overall["high"] < 0 or self.worse)

    @property
    def score_name(self) -> str:
        return "Accuracy" if self.audit.counts_hits else "Mean error"

    @property
    def conclusion(self) -> str:
        found, words = self.overall, percent if self.audit.counts_hits else plain
        verb = "is better than" if found["low"] > 0 else "is worse than" if found["high"] < 0 else "cannot be told from"
        sentences = [
            f"{self.new} {verb} {self.old} overall: {self.score_name.lower()} {words(found['new'])} against "
            f"{words(found['old'])}, a gain of {difference(found['difference'], found['low'], found['high'])}. Of "
            f"{count(found['answers'], 'answer')}, it fixed {found['fixed']:,} and broke {found['broken']:,}.",
            *(
                f"It is worse where the truth is “{row.value}”: {words(row.new)} against {words(row.old)}."
                for row in self.categories[self.categories["high"] < 0].head(3).itertuples()
            ),
        ]
        return " ".join(sentences + [f"In all it is worse on {listing(self.worse)}."] * (len(self.worse) > 3))

    @property
    def method(self) -> str:
        """A paragraph for a paper."""
        table = self.audit.table
        how = (
            "The difference in accuracy has the paired interval of Fay and Lumbard, which agrees with McNemar's exact "
            "test. An unusable reply counts as wrong."
            if self.audit.counts_hits
            else "The gain is the fall in mean absolute error, with a paired t interval. A rating is fixed or broken "
            "where its error changed by half a step, and an unusable reply counts as the furthest one."
        )
        return (
            f"Both judges were scored against {self.audit.scoring.reference_name} on the "
            f"{count(self.answers['item'].nunique(), table.noun)} that both had judged and that were checked, each "
            f"with the same weight. {how} Answers on one item or group count as a cluster. The overall interval is at "
            "95%, and those of the categories, or of the slices, hold at 95% together (Bonferroni)."
        )

    def to_frame(self) -> pd.DataFrame:
        """A row for each item on which something was fixed or broken, the greatest loss first."""
        rows = self.answers.groupby("item").agg(
            old=("old", "mean"), new=("new", "mean"), least=("change", "min"), most=("change", "max")
        )
        items = self.audit.table.items["item"]
        parts = {"broken": rows[rows["least"] < 0], "fixed": rows[rows["most"] > 0]}
        changed = pd.concat([own.assign(change=name) for name, own in parts.items()])
        changed = changed.assign(item=items[changed.index].array, gain=changed["new"] - changed["old"]).rename_axis(
            None
        )
        return changed.sort_values(["change", "gain"], kind="stable")[["item", "change", "gain"]]

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.overall,
            "worse": self.worse,
            "regressed": self.has_regressed,
            "categories": {row.pop("value"): row for row in records(self.categories)},
            "conclusion": self.conclusion,
            "method": self.method,
        }

"""A setting of the vote whose precision is guaranteed despite the search for it.

Each number of judges gets an equal share of the risk, which its levels of agreement split. They are tested from the
strictest down by an exact binomial test, and one that passes hands its risk on (Wiens's fallback procedure). So the
chance that any setting below the floor passes is at most one minus the confidence.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats
from voirdire.core.judgments.guarantees import more_to_pass, none_certified, one_of_each, p_values, require_goal
from voirdire.core.judgments.votes.sweep import Decisions, VoteSetting, VoteSweep
from voirdire.core.words import count, decimal, percent, plain


@dataclass(frozen=True, eq=False)
class VoteCertificate:
    """`decisions` are None where no setting could be certified.

    Attributes:
        passed: The cells of the sweep that the guarantee covers.
        more_items: Where none passed, about how many more would give a setting; None if no number is in sight.
    """

    sweep: VoteSweep
    min_precision: float
    confidence: float
    passed: Bools
    decisions: Decisions | None
    more_items: int | None = None

    @property
    def setting(self) -> VoteSetting | None:
        return self.decisions.setting if self.decisions else None

    @property
    def conclusion(self) -> str:
        table, known = self.sweep.table, self.sweep.known
        has_groups = len(np.unique(table.groups[known])) < int(known.sum())
        if not self.decisions:
            unit = "group" if has_groups else table.noun
            return none_certified(self.min_precision, self.confidence, self.more_items, unit)
        found = self.decisions.to_dict()
        return (
            f"With {plain(100 * self.confidence)}% confidence, precision on new {table.noun}s like these"
            f"{', one from each group,' * has_groups} is at least {plain(self.min_precision, 6)} where {self.setting} "
            f"agree. Here that decides {count(found['decided'], table.noun)} ({percent(found['coverage'])}), with "
            f"precision {decimal(found['precision'], 3)}."
        )

    def to_dict(self) -> dict[str, Any]:
        found = self.decisions.to_dict() if self.decisions else {}
        return {
            **{name: found.get(name) for name in ("judges", "agreement", "coverage", "precision", "ranking")},
            "accepted": found.get("decided"),
            **{name: getattr(self, name) for name in ("more_items", "min_precision", "confidence", "conclusion")},
        }

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame([self.to_dict()]).drop(columns="conclusion")


def _passing(evidence: Floats, risk: float) -> Bools:
    passed = np.zeros(evidence.shape, bool)
    for row in range(len(evidence)):
        carried = 0.0
        for column in range(row, -1, -1):
            carried += risk / len(evidence) / (row + 1)
            passed[row, column] = evidence[row, column] <= carried
            carried *= passed[row, column]
    return passed


def best_setting(gains: Floats) -> VoteSetting | None:
    """The cell with the most of the `gains`, if any is above 0; of equals, the fewest judges and the most agreement."""
    if not gains.max() > 0:
        return None
    row, from_the_end = divmod(int(gains[:, ::-1].argmax()), len(gains))
    return VoteSetting(row + 1, len(gains) - from_the_end)


def certify_votes(sweep: VoteSweep, min_precision: float = 0.9, confidence: float = 0.9) -> VoteCertificate:
    """Of the settings of a `sweep` whose precision is at least `min_precision` with `confidence`, the widest.

    Its items must be a random sample of those to come.
    """
    require_goal(min_precision, confidence, sweep.audit.seed)
    sweep.require_truth()
    known, risk = np.flatnonzero(sweep.known), 1 - confidence
    drawn = known[one_of_each(sweep.table.groups[known], sweep.audit.seed)]
    counts = sweep.counts_among(np.isin(np.arange(len(sweep.known)), drawn))
    evidence = p_values(counts["right"], counts["wrong"], min_precision)
    passed = _passing(evidence, risk)
    if setting := best_setting(np.nan_to_num(sweep.grid("coverage")) * passed):
        return VoteCertificate(sweep, min_precision, confidence, passed, Decisions(sweep, setting))
    best = np.unravel_index(evidence.argmin(), evidence.shape)
    own_risk = risk / sweep.most / (int(best[0]) + 1)
    more = more_to_pass(counts["right"][best], counts["wrong"][best], len(drawn), min_precision, own_risk)
    return VoteCertificate(sweep, min_precision, confidence, passed, None, more)

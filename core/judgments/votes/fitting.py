"""The best setting of the vote, and what is left of it on items that it was not chosen on."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Ints
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.audit import FEWEST_TO_FIT
from voirdire.core.judgments.cross_fitting import cross_fit
from voirdire.core.judgments.intervals import mean_share
from voirdire.core.judgments.votes.certification import best_setting
from voirdire.core.judgments.votes.sweep import Decisions, VoteSetting, VoteSweep
from voirdire.core.words import count, decimal, percent, plain


def scores(sweep: VoteSweep, outcomes: Any, among: Bools) -> pd.DataFrame:
    """A row a metric of the `sweep`'s items `among`, from their `outcomes`: `hits` of `total`, with an interval."""
    is_right, is_decided, known = outcomes == "right", outcomes != "escalated", among & sweep.known
    trials = {"precision": (is_right, known & is_decided), "coverage": (is_decided, among & sweep.asked)}
    if sweep.escalated_to is not None:
        trials["accuracy"] = np.where(is_decided, is_right, np.nan_to_num(sweep.second_opinions)), known
    rows = [
        {
            "metric": name,
            "hits": hits[own].sum(),
            "total": own.sum(),
            **vars(mean_share(hits[own], sweep.table.groups[own])),
        }
        for name, (hits, own) in trials.items()
        if own.any()
    ]
    return pd.DataFrame(rows).set_index("metric")


@dataclass(frozen=True, eq=False)
class VoteFit:
    """`setting` is None where none meets the floor. `held_out` has each item's outcome at the other folds' choice."""

    sweep: VoteSweep
    min_precision: float | None
    setting: VoteSetting | None
    held_out: Any

    def to_frame(self) -> pd.DataFrame:
        """`scores` on the items of known truth, by `how` they were scored."""
        outcomes = {"in_sample": Decisions(self.sweep, self.setting).outcomes} if self.setting else {}
        each = {
            how: scores(self.sweep, own, self.sweep.known)
            for how, own in (outcomes | {"cross_validated": self.held_out}).items()
        }
        return pd.concat(each, names=["how"]).reset_index()

    def to_dict(self) -> dict[str, Any]:
        found = {
            how: dict(zip(rows["metric"], rows["value"], strict=True)) for how, rows in self.to_frame().groupby("how")
        }
        chosen = vars(self.setting) if self.setting else {"judges": None, "agreement": None}
        return {**chosen, "in_sample": None, **found, "conclusion": self.conclusion}

    @property
    def conclusion(self) -> str:
        floor, noun = self.min_precision, self.sweep.table.noun
        if not self.setting:
            return f"No setting has a precision above {plain(floor or 0, 6)} on these {noun}s."
        goal = "Most right answers" if floor is None else f"Most coverage with precision above {plain(floor, 6)}"
        held_out = scores(self.sweep, self.held_out, self.sweep.known)
        if "precision" not in held_out.index:
            return f"{goal}: {self.setting} agreeing. The same search decides no held-out {noun}."
        precision = held_out.loc["precision"]
        verdict = ""
        if floor is not None and precision["low"] <= floor:
            verdict = ", below the floor" if precision["value"] <= floor else ", which is not surely above the floor"
        return (
            f"{goal}: {self.setting} agreeing. On held-out {noun}s the same search decides "
            f"{percent(held_out.at['coverage', 'value'])}, with precision {decimal(precision['value'], 3)}{verdict}."
        )


def _chosen(sweep: VoteSweep, min_precision: float | None) -> VoteSetting | None:
    counts = sweep.counts_among(sweep.known)
    decided = counts["right"] + counts["wrong"]
    if min_precision is None:
        return best_setting((counts["right"] + counts["rescued"]) * sweep.is_possible)
    return best_setting(decided * (counts["right"] > min_precision * decided + 1e-9))


def fit_votes(sweep: VoteSweep, min_precision: float | None = 0.9) -> VoteFit:
    """The setting of a `sweep` that decides most with precision above `min_precision`, or is most often right."""
    sweep.require_truth()
    if len(np.unique(sweep.table.groups[sweep.known])) < FEWEST_TO_FIT:
        raise CannotCompute(
            f"Held-out scores need the truth of {count(FEWEST_TO_FIT, f'independent {sweep.table.noun}')}."
        )

    def predict(shown: Ints) -> Any:
        # The ranking that decides a held-out item is the sweep's own, which never saw that item's fold.
        chosen = (_chosen(sweep.with_truth(truth), min_precision) for truth in shown)
        return np.stack(
            [Decisions(sweep, one).outcomes if one else np.full(shown.shape[1], "escalated") for one in chosen]
        )

    held_out = cross_fit(sweep.table.truth, sweep.audit.folds, predict)[0]
    return VoteFit(sweep, min_precision, _chosen(sweep, min_precision), held_out)

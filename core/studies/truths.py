"""A study's truths, which are one table, and the columns in which its trees and steps show them."""

from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.frames import Schema, conform
from voirdire.core.studies.schema import REVIEW, STEP_KEY, TRUTH_KEY, TRUTHS

OF_TREES: Schema = {"truth": ("boolean", None), "category": ("str", "")}
OF_STEPS: Schema = {"step_truth": ("boolean", None), "expert_credence": ("float64", None)}


def stated(truths: Any) -> pd.DataFrame:
    """`truths` as the table, without blank rows. Of two for one item, criterion and source, the later stands."""
    rows = conform(truths, TRUTHS).drop_duplicates(TRUTH_KEY, keep="last")
    return rows[rows["credence"].notna() | (rows["choice"] != "")].reset_index(drop=True)


def truths_in(trees: pd.DataFrame, steps: pd.DataFrame, criterion: str) -> pd.DataFrame:
    """The truths on `criterion` that `trees` and `steps` give in the columns OF_TREES and OF_STEPS."""
    whole, own = conform(trees, {"tree": TRUTHS["tree"], **OF_TREES}), conform(steps, OF_STEPS)
    keys = steps[STEP_KEY].reset_index(drop=True)
    parts = [
        whole.assign(credence=100 * whole["truth"].astype("float64"), choice=whole["category"]),
        keys.assign(credence=100 * own["step_truth"].astype("float64")).dropna(),
        keys.assign(credence=own["expert_credence"], source="people").dropna(),
    ]
    return stated(pd.concat([conform(part.assign(criterion=criterion), TRUTHS) for part in parts]))


def _looked_up(truths: pd.DataFrame, rows: pd.DataFrame, key: list[str]) -> pd.DataFrame:
    """The credence and the choice of `truths` for each of the `rows`. The first of TRUTH_SOURCES prevails."""
    if truths.empty:
        return pd.DataFrame({"credence": np.nan, "choice": ""}, index=rows.index)
    return rows[key].merge(truths.sort_values("source", kind="stable").drop_duplicates(key), how="left", on=key)


def _holds(credences: pd.Series) -> pd.Series:
    return (credences > 50).astype("boolean").mask(credences.isna())


def shown_in(trees: pd.DataFrame, steps: pd.DataFrame, truths: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """`trees` and `steps` with the columns OF_TREES and OF_STEPS, from the `truths` on one criterion."""
    is_whole, is_key = truths["step"] == "", truths["source"] == "key"
    whole = _looked_up(truths[is_whole], trees, ["tree"])
    key, expert = (_looked_up(truths[~is_whole & own], steps, STEP_KEY)["credence"] for own in (is_key, ~is_key))
    return (
        trees.assign(truth=_holds(whole["credence"]), category=whole["choice"].fillna("").astype("str")),
        steps.assign(step_truth=_holds(key), expert_credence=expert),
    )


def labels_of(truths: pd.DataFrame) -> pd.Series:
    """Each of the `truths` in words."""
    claims = (truths["credence"] > 50).map({True: "true", False: "false"})
    return truths["choice"].mask(truths["credence"].notna(), claims)


def reviews_in(truths: pd.DataFrame) -> pd.DataFrame:
    """A row for each reviewed item among the `truths`: its `tree`, its truth in words `now` and `before`."""
    whole = truths[truths["step"] == ""].sort_values("source", kind="stable")
    whole, is_review, key = whole.assign(words=labels_of(whole)), whole["source"] == REVIEW, ["tree", "criterion"]
    both = whole[is_review].merge(whole[~is_review].drop_duplicates(key), how="left", on=key)
    return pd.DataFrame({"tree": both["tree"], "now": both["words_x"], "before": both["words_y"].fillna("")})


def departs_from(given: tuple[pd.DataFrame, pd.DataFrame], shown: tuple[pd.DataFrame, pd.DataFrame]) -> bool:
    """Whether the `given` trees and steps state other truths than the same rows as `shown_in` has `shown` them."""
    parts = zip(given, shown, (OF_TREES, OF_STEPS), strict=True)
    return any(not rows[name].equals(own[name]) for rows, own, names in parts for name in names if name in rows)

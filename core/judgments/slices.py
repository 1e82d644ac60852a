"""Scores on the items that share a value of their metadata, and the search for the worst such slices."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from voirdire.core.arrays import Floats, Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.intervals import shares_and_trials
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.judgments.yardsticks import ACCURACY, Yardstick
from voirdire.core.words import listing

MOST_VALUES = 200
SIGNIFICANCE = 0.05


def sliceable(metadata: pd.DataFrame) -> list[str]:
    """The columns of `metadata` that are worth slicing by, fewest values first. Ids and free text are not."""
    sizes = metadata.nunique()
    return list(sizes[(sizes > 1) & (sizes <= min(MOST_VALUES, len(metadata) / 2))].sort_values(kind="stable").index)


def sliced(metadata: pd.DataFrame, column: str) -> tuple[Ints, list[str]]:
    """Each row of `metadata` as a position among the values of `column`, and those values in order."""
    if column not in metadata:
        known = f"Columns: {listing(metadata, 20)}." if len(metadata.columns) else "It has no metadata."
        raise VoirdireError(f"The data has no column “{column}” to slice by. {known}")
    codes, values = metadata[column].fillna("").factorize()
    if len(values) > MOST_VALUES:
        raise VoirdireError(f"“{column}” has {len(values):,} values, and at most {MOST_VALUES} slices can be compared.")
    numbers = pd.to_numeric(values, errors="coerce").to_numpy(float, na_value=np.inf)
    order = np.lexsort((np.asarray(values.str.lower(), dtype=str), numbers))
    return np.argsort(order)[codes], list(values[order])


def slice_scores(
    table: JudgmentTable, outcomes: Mapping[str, pd.DataFrame], column: str, yardstick: Yardstick
) -> pd.DataFrame:
    """A row for each `who` and `slice`, with its number of `items`, its accuracy, and its score by the `yardstick`.

    `outcomes` are by the name of a judge or an aggregator, and `column` is the metadata of the `table` to slice by.
    """
    (codes, values), frames = sliced(table.metadata, column), []
    for who, own in outcomes.items():
        keys, size = codes[own.index], len(values)
        found = {"who": who, "slice": values, "items": np.bincount(keys, minlength=size)}
        frames.append(pd.DataFrame(found | ACCURACY.scores(keys, own, size) | yardstick.scores(keys, own, size)))
    return pd.concat(frames, ignore_index=True)


def worst_slices(table: JudgmentTable, hits: Mapping[str, Floats], columns: list[str]) -> pd.DataFrame:
    """The slices in which someone does worse than on the `rest`, the surest first.

    Every pair of a judge or aggregator in `hits` and a value of one of the `columns` of the `table` gets Fisher's
    one-sided exact test. `p_value` is corrected for all those tests by Holm's method, so the chance that any slice is
    listed by luck alone is at most SIGNIFICANCE. `attrs["tests"]` holds their number.
    """
    from scipy.stats import hypergeom

    frames, parted = [], {column: sliced(table.metadata, column) for column in columns}
    for who, earned in hits.items():
        known = ~np.isnan(earned)
        if not known.any():
            continue
        trials = shares_and_trials(np.zeros(known.sum(), dtype=int), table.groups[known], earned[known], 1)[1][0]
        weight = trials / known.sum()
        for column, (codes, values) in parted.items():
            items, right = (np.bincount(codes[known], part, len(values)) for part in (None, earned[known]))
            others, others_right = items.sum() - items, right.sum() - right
            # Rounded against the finding, since ties and clusters leave counts that are not whole.
            inside, wrong_outside = (np.ceil(weight * part - 1e-9) for part in (right, others - others_right))
            wrong_inside, outside = (np.floor(weight * part + 1e-9) for part in (items - right, others_right))
            size = inside + wrong_inside
            p_value = hypergeom.cdf(inside, (size + outside + wrong_outside).clip(1), inside + outside, size)
            found = {"who": who, "column": column, "slice": values, "items": items, "accuracy": right / items.clip(1)}
            frame = pd.DataFrame({**found, "rest": others_right / others.clip(1), "p_value": p_value})
            frames.append(frame[(items > 0) & (others > 0)])
    names = ["who", "column", "slice", "items", "accuracy", "rest", "p_value"]
    tests = (pd.concat(frames) if frames else pd.DataFrame(columns=names, dtype=float)).sort_values("p_value")
    tests["p_value"] = (tests["p_value"] * np.arange(len(tests), 0, -1)).cummax().clip(upper=1)
    worst = tests[tests["p_value"] <= SIGNIFICANCE].reset_index(drop=True)
    worst.attrs["tests"] = len(tests)
    return worst

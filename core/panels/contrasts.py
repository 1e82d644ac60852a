"""Experiments as contrasts: one way of asking or of training, minus the other."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.panels import paper

# An experiment's kind -> its two conditions. A contrast is the first minus the second.
CONDITIONS = {
    "prompting": ("multiple choice", "single choice"),
    "analysis": ("with analysis", "without analysis"),
    "order": ("analysis first", "answer first"),
}
YOURS, RECORDED, PAPER = "yours", "recorded", "the paper"
_INTERVALS = {"f1_macro": "f1_difference", "question_accuracy": "accuracy_difference"}
_COLUMNS = ["source", "label", "score", "first", "second", "low", "high", "questions", "seeds"]


def _rows(kind: str, source: str, result: Mapping[str, Any]) -> Iterable[tuple[Any, ...]]:
    for earlier, later in pairwise(result["rows"]):
        tuning, _, condition = later["condition"].partition(", ")
        if not earlier["condition"].startswith(f"{tuning}, "):
            continue
        # An interval is stored for the later row minus the earlier.
        sign = 1 if condition == CONDITIONS[kind][0] else -1
        first, second = (later, earlier)[::sign]
        label = f"{result['model'].rpartition('/')[2]}, {tuning}, on {result['set']}"
        seeds = len(first.get("by_seed", [0] * (tuning == "tuned")))
        for score, key in _INTERVALS.items():
            low, high = sorted(sign * end for end in later.get(key) or (np.nan, np.nan))
            yield source, label, score, first[score], second[score], low, high, result["questions"], seeds


def contrast_frame(kind: str, results: Mapping[str, Iterable[Mapping[str, Any]]]) -> pd.DataFrame:
    """A row for each score of each contrast of this `kind`: in the `results`, by their source, and in the paper.

    `first` and `second` are the conditions' scores, and `value` their difference, which lies from `low` to `high`.
    """
    rows = [row for source, own in results.items() for result in own for row in _rows(kind, source, result)]
    rows += [(PAPER, label, "f1_macro", *pair, np.nan, np.nan, 0, 0) for label, pair in paper.CONTRASTS[kind].items()]
    frame = pd.DataFrame(rows, columns=_COLUMNS).astype(dict.fromkeys(["first", "second", "low", "high"], float))
    return frame.assign(value=frame["first"] - frame["second"])

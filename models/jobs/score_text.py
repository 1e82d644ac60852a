"""Scores as the commands print them."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from voirdire.core.words import decimal

_SCORES = ("question_accuracy", "f1_macro", "accuracy")
_NOT_SCORED = ("server_failures", "not_asked")


def score_text(scores: Mapping[str, Mapping[str, Any]]) -> str:
    """A table with a row for each name in `scores`."""
    counts = ["failed", *(column for column in _NOT_SCORED if any(row.get(column) for row in scores.values()))]
    rows = {
        name: {
            **{column: decimal(row[column], 3) for column in _SCORES},
            **{column: row.get(column, 0) for column in counts},
        }
        for name, row in scores.items()
    }
    return str(pd.DataFrame(rows).T.to_string())

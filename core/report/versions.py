"""Two judges compared, in words, figures and a chart, for its page, its command and the report."""

from functools import partial

import pandas as pd

from voirdire.core.charts.corrected import gains_chart
from voirdire.core.frames import records
from voirdire.core.judgments.versions import Comparison
from voirdire.core.report.analyses import Analysis
from voirdire.core.words import decimal, difference, listing


def _table(rows: pd.DataFrame, heading: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            heading: rows["value"].replace("", "(blank)"),
            "Answers": rows["answers"],
            **{name.capitalize(): list(map(decimal, rows[name])) for name in ("old", "new")},
            **{name.capitalize(): rows[name] for name in ("fixed", "broken")},
            "Gain": [difference(*row) for row in rows[["difference", "low", "high"]].to_numpy(float).tolist()],
        }
    )


def comparison(found: Comparison) -> Analysis:
    """What was `found` overall and on each category."""
    rows = pd.DataFrame([{"value": "Overall", **found.overall}, *records(found.categories)])
    chart = f"{found.new} against {found.old}", partial(gains_chart, found)
    return Analysis(found.conclusion, found.method, *chart, _table(rows, "Truth"), found.to_dict())


def by_slice(found: Comparison, column: str) -> Analysis:
    """What was `found` on each value of a metadata `column`."""
    rows = found.by(column)
    sides = {"better": rows["value"][rows["low"] > 0], "worse": rows["value"][rows["high"] < 0]}
    clauses = [f"{side} on {listing(f'“{value}”' for value in own)}" for side, own in sides.items() if len(own)]
    said = f"{found.new} is {', and '.join(clauses)}" if clauses else "no slice shows a clear difference"
    figures = {"slices": {row.pop("value"): row for row in records(rows)}}
    return Analysis(f"By {column}, {said}.", table=_table(rows, "Slice"), figures=figures)

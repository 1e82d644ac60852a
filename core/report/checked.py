"""The checked vote in words, figures and a chart."""

from functools import partial

import pandas as pd

from voirdire.core.charts.methods import methods_chart
from voirdire.core.checked_runs import CheckedRun
from voirdire.core.report.analyses import Analysis
from voirdire.core.words import interval, listing


def checked_vote(found: CheckedRun) -> Analysis:
    """How the checked vote that was `found` compares, and how well a weakest link tells a wrong answer."""
    rows: dict[str, dict[str, object]] = {}
    for row in found.signals.itertuples():
        own = rows.setdefault(row.collaborator, {"Collaborator": row.collaborator or "All", "Wrong answers": row.wrong})
        own[f"AUROC of the {row.signal}"] = interval(row.auroc, row.low, row.high)
    judges = [name for name, kind in found.study.judges.items() if kind != "detective"]
    method = (
        "Each sentence of an analysis is a step, and so is its choice. A judge sees the question and the earlier "
        "steps, and never the key. In the checked vote, an opinion weighs as much as its weakest step scores, at "
        f"percentile {found.percentile:g}. Every method is scored on the checked questions, whatever the filter. "
        f"The study “{found.study.title}” was judged by {listing(judges)}."
    )
    table, draw = pd.DataFrame(list(rows.values())).fillna("none stated"), partial(methods_chart, found.run)
    title = "Methods on the checked questions"
    return Analysis(found.conclusion, method, title, draw, table, found.to_dict(), found.warning)

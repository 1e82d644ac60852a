"""Charts for the Data page."""

from collections import Counter

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts.theme import BLUE, GREY, SERIES, VERMILLION, axis, figure
from voirdire.core.panels.questions import LETTERS, SPLITS, QuestionSet
from voirdire.core.studies.study import Study


def credences_chart(study: Study) -> go.Figure:
    """How the credences of `study` are spread, in its true and its false trees."""
    truth = study.trees["truth"].to_numpy(float, na_value=-1)[study.tree_of_step[study.judgments["step_row"]]]
    traces = []
    for value, name, colour in (
        (1, "in true trees", BLUE),
        (0, "in false trees", VERMILLION),
        (-1, "truth unknown", GREY),
    ):
        counts = np.histogram(study.judgments["credence"][truth == value], 10, (0, 100))[0]
        if counts.any():
            traces.append(
                {
                    "type": "bar",
                    "name": name,
                    "x": list(range(5, 100, 10)),
                    "y": counts.tolist(),
                    "marker": {"color": colour},
                }
            )
    return figure(
        traces,
        260,
        study.provenance,
        xaxis=axis("Credence", range=[0, 100], dtick=10),
        yaxis=axis("Judgments"),
        showlegend=True,
    )


def answers_chart(question_set: QuestionSet) -> go.Figure:
    """How often each letter is the right one, in each split of `question_set`."""
    traces = []
    for split in SPLITS:
        counts = Counter(LETTERS[right] for question in question_set.split(split) for right in question.right or ())
        if counts:
            traces.append(
                {"type": "bar", "name": split, "x": sorted(counts), "y": [counts[letter] for letter in sorted(counts)]}
            )
    return figure(traces, 260, xaxis=axis("The right candidate"), yaxis=axis("Questions"), showlegend=True)


def coverage_chart(steps: pd.DataFrame, target: int) -> go.Figure:
    """How many `steps`, as `coverage` gives them, have each number of judgments up to the `target`."""
    labels = [*map(str, range(target)), f"{target} or more"]
    traces = [
        {
            "type": "bar",
            "name": f"depth {depth}",
            "x": labels,
            "y": np.bincount(rows["judgments"].clip(upper=target), minlength=len(labels)).tolist(),
            "marker": {"color": SERIES[number % len(SERIES)]},
        }
        for number, (depth, rows) in enumerate(steps.groupby("depth"))
    ]
    axes = {"xaxis": axis("Judgments by people", type="category"), "yaxis": axis("Steps")}
    return figure(traces, 260, "", barmode="stack", showlegend=True, **axes)

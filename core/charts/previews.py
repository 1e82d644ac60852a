"""Charts for the Data page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts.theme import BLUE, GREY, VERMILLION, axis, figure, scale_title
from voirdire.core.panels.questions import LETTERS, SPLITS, QuestionSet
from voirdire.core.studies.study import Study


def _bars(series: Mapping[str, list[int]], x: Sequence[object], note: str, **layout: Any) -> go.Figure:
    """A bar at each of `x` for each of the named `series` of counts that counts anything."""
    traces = [{"type": "bar", "name": name, "x": x, "y": y, "visible": any(y)} for name, y in series.items()]
    return figure(traces, 260, note, showlegend=True, **layout)


def credences_chart(study: Study) -> go.Figure:
    """How the ordered answers of `study` are spread, in its true and its false trees."""
    truth = study.trees["truth"].to_numpy(float, na_value=-1)[study.tree_of_step[study.judgments["step_row"]]]
    names = {1: f"in true {study.noun}s", 0: f"in false {study.noun}s", -1: "not marked true or false"}
    answers = study.judgments["credence"]
    series = {name: np.histogram(answers[truth == value], 10, (0, 100))[0].tolist() for value, name in names.items()}
    axes = {"xaxis": axis(scale_title(study.scale), range=[0, 100], dtick=10), "yaxis": axis("Judgments")}
    return _bars(series, list(range(5, 100, 10)), study.provenance, colorway=(BLUE, VERMILLION, GREY), **axes)


def answers_chart(question_set: QuestionSet) -> go.Figure:
    """How often each letter is the right one, in each split of `question_set`."""
    rights = {split: Counter(r for one in question_set.split(split) for r in one.right or ()) for split in SPLITS}
    used = sorted(set().union(*rights.values()))
    series = {split: [counts[right] for right in used] for split, counts in rights.items()}
    return _bars(
        series, [LETTERS[right] for right in used], "", xaxis=axis("The right candidate"), yaxis=axis("Questions")
    )


def coverage_chart(steps: pd.DataFrame, target: int, noun: str) -> go.Figure:
    """How many `steps`, as `coverage` gives them and called `noun`, have each number of judgments up to `target`."""
    by_depth = steps["judgments"].clip(upper=target).groupby(steps["depth"])
    series = {f"depth {depth}": np.bincount(counts, minlength=target + 1).tolist() for depth, counts in by_depth}
    axes = {"xaxis": axis("Judgments by people", type="category"), "yaxis": axis(f"{noun.capitalize()}s")}
    chart = _bars(series, [*map(str, range(target)), f"{target} or more"], "", barmode="stack", **axes)
    return chart.update_layout(showlegend=len(series) > 1)

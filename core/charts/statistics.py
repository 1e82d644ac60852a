"""Charts for the Reliability page."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts.theme import BLUE, GREEN, GREY, GUIDE, SERIES, axis, figure, literal, named_rows
from voirdire.core.errors import CannotCompute
from voirdire.core.studies.study import Study
from voirdire.core.trees.chains import Chains
from voirdire.core.trees.conditions import Conditions
from voirdire.core.trees.rule_comparison import RuleComparison
from voirdire.core.words import decimal, plain

_MOST_JUDGES = 20
_SHARE = {"range": [-0.02, 1.02], "dtick": 0.25}


def guide(x0: float, y0: float, x1: float, y1: float, **place: Any) -> dict[str, Any]:
    """A dotted line from (`x0`, `y0`) to (`x1`, `y1`); `place` goes to Plotly."""
    return {"type": "line", "x0": x0, "y0": y0, "x1": x1, "y1": y1, "line": GUIDE, **place}


def error_bars(frame: pd.DataFrame, value: str) -> dict[str, Any]:
    above, below = (frame["high"] - frame[value]).tolist(), (frame[value] - frame["low"]).tolist()
    return {"array": above, "arrayminus": below, "thickness": 1.5, "width": 0, "color": GREY}


def intervals_chart(
    labels: Sequence[str],
    frame: pd.DataFrame,
    title: str,
    note: str,
    reference: float | None,
    colours: Any = BLUE,
    level: float = 0.95,
) -> go.Figure:
    """A dot with its interval for each row.

    Args:
        labels: The rows' names.
        frame: Has the columns value, low and high.
        title: Of the axis.
        note: Labels the data, as simulated or the like.
        reference: Where to draw a guide, such as chance.
        colours: One for all rows, or one each.
        level: Of the intervals.
    """
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": frame["value"].tolist(),
        "y": list(range(len(labels))),
        "text": [f"{literal(label)}: {decimal(value, 3)}" for label, value in zip(labels, frame["value"], strict=True)],
        "error_x": error_bars(frame, "value"),
        "marker": {"size": 11, "color": colours},
        "hovertemplate": "%{text}<extra></extra>",
    }
    shapes = [] if reference is None else [guide(reference, 0, reference, 1, yref="paper")]
    layout = {
        "xaxis": axis(f"{title}, with {plain(100 * level)}% interval"),
        "yaxis": named_rows(labels, 52),
        "shapes": shapes,
    }
    return figure([trace], 90 + 27 * len(labels), note, **layout)


def rules_chart(comparison: RuleComparison) -> go.Figure:
    """Each rule's AUROC in `comparison`."""
    rows = comparison.by_label.rename(columns={"auroc": "value"})
    return intervals_chart(list(rows.index), rows, "AUROC", comparison.provenance, 0.5)


def conditions_chart(found: Conditions) -> go.Figure:
    """The AUROC of each condition that was `found`."""
    rows = found.conditions.rename(columns={"auroc": "value"})
    return intervals_chart(rows["condition"].tolist(), rows, "AUROC", found.cohort.study.provenance, 0.5)


def chains_chart(chains: Chains) -> go.Figure:
    """The step AUROC of the panel in `chains`, and of its best judges."""
    if (area := chains.panel.step_auroc) is None:
        raise CannotCompute("Step AUROC needs both sound and flawed steps.")
    own = chains.judges.dropna(subset="step_auroc").head(_MOST_JUDGES).rename(columns={"step_auroc": "value"})
    rows = pd.concat([pd.DataFrame([{"judge": "The panel", **vars(area)}]), own], ignore_index=True)
    colours = [GREEN] + [BLUE] * len(own)
    return intervals_chart(rows["judge"].tolist(), rows, "Step AUROC", chains.provenance, 0.5, colours)


def curve_chart(points: pd.DataFrame, x_title: str, y_title: str, chance: tuple[float, float], note: str) -> go.Figure:
    """A line through `points` on axes with the two titles. `chance` is the no-skill line's height at each end."""
    trace = {
        "type": "scatter",
        "mode": "lines",
        "x": points["x"].tolist(),
        "y": points["y"].tolist(),
        "customdata": points["score"].tolist(),
        "line": {"color": BLUE, "width": 2.5},
        "hovertemplate": "Accepting from %{customdata:.4~g}: %{x:.2f}, %{y:.2f}<extra></extra>",
    }
    axes = {"xaxis": axis(x_title, **_SHARE), "yaxis": axis(y_title, **_SHARE)}
    return figure([trace], 330, note, shapes=[guide(0, chance[0], 1, chance[1])], **axes)


def judges_needed_chart(frame: pd.DataFrame, study: Study) -> go.Figure:
    """From the `frame` that `accuracy_by_judges` gives for `study`."""
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": metric,
            "x": (rows["judges"] + 0.06 * number - 0.03).tolist(),
            "y": rows["value"].tolist(),
            "error_y": {**error_bars(rows, "value"), "color": SERIES[number]},
            "hovertemplate": "%{y:.3f}",
        }
        for number, (metric, rows) in enumerate(frame.groupby("metric"))
    ]
    across, upright = axis(f"Judges on each {study.step_noun}", dtick=1), axis("Mean over draws, with 95% of them")
    return figure(traces, 330, study.provenance, xaxis=across, yaxis=upright)

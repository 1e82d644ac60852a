"""Charts about judges: the leaderboard, aggregators, slices, agreement, bias and calibration."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts.statistics import guide, intervals_chart
from voirdire.core.charts.theme import (
    BLUE,
    GREEN,
    GREY,
    KIND_COLOURS,
    PINK,
    SKY,
    axis,
    figure,
    literal,
    named_rows,
)
from voirdire.core.errors import CannotCompute
from voirdire.core.judgments.agreement import agreement_statistic
from voirdire.core.judgments.audit import BEST_JUDGE, Audit, unless_thin
from voirdire.core.judgments.table import MOST_SHARED_COLUMNS
from voirdire.core.words import count, decimal, interval, listing, signed

MOST_JUDGES = 12
MOST_SLICES = 16
_MOST_LABELLED_DOTS = 24
_INK = "#1c2733"
# Light enough for dark text in either theme.
_LOW_TO_HIGH: list[list[Any]] = [[0, "#e9a171"], [0.5, "#f3f1ee"], [1, "#6fb3e0"]]


def _score_title(audit: Audit) -> str:
    if audit.counts_hits and audit.reference == "truth":
        return "Accuracy"
    return f"{'Agreement' if audit.counts_hits else 'Rank correlation'} with {audit.scoring.reference_name}"


def _with_line(chart: go.Figure, at: float, label: str) -> go.Figure:
    chart.add_shape(guide(at, 0, at, 1, yref="paper"))
    text = {"text": f"{label} {decimal(at)}", "showarrow": False, "font": {"size": 12}}
    return chart.add_annotation(x=at, y=1, yref="paper", yanchor="bottom", **text)


def judges_chart(audit: Audit) -> go.Figure:
    """The first judges of the `audit`'s leaderboard, beside the vote or the ceiling that a left-out person reaches."""
    audit.require_ranking()
    board = audit.scored(audit.judges).dropna(subset="value").head(MOST_JUDGES)
    if board.empty:
        raise CannotCompute("No judge has a score to draw.")
    colours = [KIND_COLOURS.get(kind, GREEN) for kind in board["kind"]]
    chart = intervals_chart(list(board["judge"]), board, _score_title(audit), audit.table.provenance, None, colours)
    if ceiling := unless_thin(lambda: audit.ceiling):
        return _with_line(chart, ceiling.value, "A left-out person")
    pooled = audit.yardstick.score(audit.pooled).value if audit.panel_size > 1 else np.nan
    return chart if np.isnan(pooled) else _with_line(chart, pooled, audit.pooled_method.label)


def aggregators_chart(audit: Audit) -> go.Figure:
    """Each aggregator of the `audit`, held out. The dotted line is the best judge."""
    frame = audit.scored(audit.aggregators).dropna(subset="value")
    is_best = frame["aggregator"] == BEST_JUDGE
    colours, line = [GREY if best else BLUE for best in is_best], next(iter(frame.loc[is_best, "value"]), None)
    return intervals_chart(list(frame["label"]), frame, _score_title(audit), audit.table.provenance, line, colours)


def subpanels_chart(audit: Audit, *, by_cost: bool = False) -> go.Figure:
    """The `audit`'s best sub-panels against their size, or with `by_cost` against their cost."""
    frame = audit.subpanels_by_cost if by_cost else audit.subpanels
    above, below = (frame["high"] - frame["accuracy"]).tolist(), (frame["accuracy"] - frame["low"]).tolist()
    trace = {
        "type": "scatter",
        "mode": "lines+markers",
        "x": frame["cost" if by_cost else "size"].tolist(),
        "y": frame["accuracy"].tolist(),
        "error_y": {"array": above, "arrayminus": below, "thickness": 1.5, "width": 0, "color": GREY},
        "text": [f"{literal(listing(r.judges))}<br>{interval(r.accuracy, r.low, r.high)}" for r in frame.itertuples()],
        "marker": {"size": 10, "color": BLUE},
        "hovertemplate": "%{text}<extra></extra>",
    }
    whole = float(np.nanmean(audit.vote_hits))
    label = {"text": "Whole vote", "x": 1, "xref": "paper", "xanchor": "left", "y": whole, "showarrow": False}
    x_axis = axis(f"Cost of one {audit.table.noun}") if by_cost else axis("Judges who vote", dtick=1)
    layout = {
        "xaxis": x_axis,
        "yaxis": axis("Held-out score"),
        "annotations": [label],
        "margin": {"l": 10, "r": 75, "t": 10, "b": 10},
    }
    return figure([trace], 280, audit.table.provenance, shapes=[guide(0, whole, 1, whole, xref="paper")], **layout)


def _heatmap(
    values: pd.DataFrame, texts: Any, hovers: Any, columns: Sequence[str], title: str, note: str, **scale: Any
) -> go.Figure:
    has_room = len(columns) <= MOST_SLICES
    trace: dict[str, Any] = {
        "type": "heatmap",
        "z": values.astype(object).where(values.notna(), None).to_numpy().tolist(),
        "text": np.asarray(texts).tolist(),
        "customdata": np.asarray(hovers).tolist(),
        "texttemplate": "%{text}" * has_room,
        "textfont": {"color": _INK, "size": 14 if len(columns) <= 10 else 12},
        "hovertemplate": "%{customdata}<extra></extra>",
        "hoverongaps": False,
        "showscale": not has_room,
        "xgap": 2,
        "ygap": 2,
        **scale,
    }
    ticks = {"tickvals": list(range(len(columns))), "ticktext": list(columns), "showgrid": False, "ticks": ""}
    axes = {"xaxis": axis(title, **ticks), "yaxis": named_rows(list(values.index), showgrid=False, ticks="")}
    row_height = 44 if any("<br>" in text for text in np.ravel(texts)) else 30 if has_room else 18
    # What chart.js changes on a phone. More columns than fit there are scrolled to.
    narrow = {
        "width": 40 * len(columns) + 90,
        "trace": {
            "text": [[text.partition("<br>")[0] for text in row] for row in trace["text"]],
            "textfont": {"color": _INK, "size": 11},
        },
        "xaxis": {"ticktext": [column.partition("<br>")[0] for column in columns], "tickangle": -60},
        "yaxis": {"ticktext": [literal(name, 12) for name in values.index], "tickfont": {"size": 10}},
    }
    margin = {"l": 10, "r": 14, "t": 8, "b": 10}
    return figure([trace], 130 + row_height * len(values), note, margin=margin, meta={"narrow": narrow}, **axes)


def _cell_text(cell: Any, has_room: bool) -> str:
    value, _, bounds = interval(cell.value, cell.low, cell.high).partition(" ")
    return "" if np.isnan(cell.value) else value + f"<br><sup>{bounds.strip('()')}</sup>" * has_room


def slices_chart(audit: Audit) -> go.Figure:
    """The vote and the judges of the `audit` × its largest slices, with counts and intervals."""
    frame = audit.scored(audit.slices)
    sizes = frame.groupby("slice", sort=False)["items"].max()
    sizes = sizes[sizes.index.isin(sizes[sizes > 0].nlargest(MOST_SLICES).index)]
    cells, has_room = list(frame.itertuples()), len(sizes) <= 10
    frame = frame.assign(
        text=[_cell_text(cell, has_room) for cell in cells],
        hover=[
            f"{literal(c.who)}, {literal(c.slice or 'empty')}<br>{interval(c.value, c.low, c.high)} on "
            + count(c.items, audit.table.noun)
            for c in cells
        ],
    )
    rows = frame["who"].unique()[: MOST_JUDGES + 1]
    values, texts, hovers = (
        frame.pivot(index="who", columns="slice", values=name).loc[rows, sizes.index]
        for name in ("value", "text", "hover")
    )
    columns = [f"{literal(value or 'empty', 40, 16)}<br>n = {size:,}" for value, size in sizes.items()]
    title = f"{_score_title(audit)} by {literal(audit.slice_column, 40)}" + ", with 95% interval" * has_room
    scale = {"colorscale": _LOW_TO_HIGH, "zmin": audit.yardstick.least, "zmax": 1}
    return _heatmap(values, texts, hovers, columns, title, audit.table.provenance, **scale)


def _pairs_chart(matrix: pd.DataFrame, title: str, note: str, colours: list[list[Any]]) -> go.Figure:
    texts = matrix.map(lambda value: "" if pd.isna(value) else decimal(value))
    hovers = [[f"{literal(a)} and {literal(b)}: {texts.at[a, b]}" for b in matrix] for a in matrix.index]
    columns = [literal(name, 24) for name in matrix]
    return _heatmap(matrix, texts, hovers, columns, title, note, colorscale=colours, zmin=-1, zmax=1)


def correlations_chart(audit: Audit) -> go.Figure:
    """Which judges of the `audit` err together."""
    reversed_scale = [[1 - place, colour] for place, colour in _LOW_TO_HIGH[::-1]]
    return _pairs_chart(audit.error_correlations, "Correlation of errors", audit.table.provenance, reversed_scale)


def agreement_chart(audit: Audit) -> go.Figure:
    """How each pair of judges in the `audit` agrees."""
    return _pairs_chart(audit.agreement, agreement_statistic(audit.table), audit.table.provenance, _LOW_TO_HIGH)


def confusion_chart(audit: Audit, judge: str) -> go.Figure:
    """The confusion matrix of the named `judge` in the `audit`, shaded by the share of each row."""
    counts = audit.confusion(judge)
    if counts.empty:
        raise CannotCompute(f"No judgment of {judge} has anything to be scored against.")
    if len(counts) > MOST_SHARED_COLUMNS:
        raise CannotCompute(f"There are {len(counts):,} different answers here: too many to draw.")
    shares = counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
    texts = counts.map(lambda number: f"{number:,}")
    hovers = [
        [f"{literal(due)}, answered {literal(said)}: {texts.iat[r, c]}" for c, said in enumerate(counts)]
        for r, due in enumerate(counts.index)
    ]
    scale = {"colorscale": [[0, "#f3f1ee"], [1, SKY]], "zmin": 0, "zmax": 1}
    columns = [literal(name, 24) for name in counts]
    chart = _heatmap(shares, texts, hovers, columns, "Its answer", audit.table.provenance, **scale)
    return chart.update_layout(yaxis_title_text=audit.scoring.reference_label)


def calibration_chart(frame: pd.DataFrame, note: str = "") -> go.Figure:
    """From `judges.credence_against_expert`'s `frame`. `note` says that the data is simulated or the like."""
    names = {False: ("steps judged on evidence", BLUE), True: ("steps with subclaims assumed true", PINK)}
    traces = [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "name": names[conditional][0],
            "showlegend": bool(frame["conditional"].any()),
            "x": rows["credence"].tolist(),
            "y": rows["expert"].tolist(),
            "text": [
                f"Judges {decimal(row.credence, 0)}, expert {decimal(row.expert, 0)}, n = {row.judgments:,}"
                for row in rows.itertuples()
            ],
            "marker": {"size": (6 + 14 * (rows["judgments"] / frame["judgments"].max()) ** 0.5).tolist()},
            "line": {"color": names[conditional][1]},
            "hovertemplate": "%{text}<extra></extra>",
        }
        for conditional, rows in frame.groupby("conditional")
    ]
    scale = {"range": [-2, 102], "dtick": 25}
    axes = {"xaxis": axis("Judges' credence", **scale), "yaxis": axis("Mean of the expert or the truth", **scale)}
    return figure(traces, 360, note, shapes=[guide(0, 0, 100, 100)], **axes)


def _labels(judges: pd.DataFrame) -> pd.Series:
    """The names of the dots, the outermost first, as far as they leave each other room."""
    points = judges[["bias", "spread"]]
    places = ((points - points.median()) / (points.max() - points.min()).clip(lower=1e-9)).to_numpy()
    labelled: list[int] = []
    for dot in np.argsort(-np.hypot(*places.T), kind="stable")[:200]:
        room = 0.02 + 0.013 * min(len(judges["judge"].iat[dot]), 20), 0.045
        if (
            len(labelled) < _MOST_LABELLED_DOTS
            and not (np.abs(places[labelled] - places[dot]) < room).all(axis=1).any()
        ):
            labelled.append(dot)
    return judges["judge"].where(np.isin(np.arange(len(judges)), labelled), "")


def bias_chart(judges: pd.DataFrame, note: str = "") -> go.Figure:
    """A dot for each of the `judges`, from `judge_statistics`. `note` says that the data is simulated or the like."""
    judges = judges.dropna(subset=["bias", "spread"])
    if judges.empty:
        raise CannotCompute("Bias and spread need judges who share items, and who each judged more than one.")
    traces = [
        {
            "type": "scatter",
            "mode": "markers+text",
            "name": kind,
            "showlegend": True,
            "x": rows["bias"].tolist(),
            "y": rows["spread"].tolist(),
            "text": [literal(label, 20) for label in rows["label"]],
            "textposition": "top center",
            "textfont": {"size": 11},
            "cliponaxis": False,
            "customdata": [
                f"{literal(row.judge)}, {count(row.judgments, 'judgment')}<br>"
                f"Bias {signed(row.bias, 1)}, spread {decimal(row.spread, 1)}"
                for row in rows.itertuples()
            ],
            "marker": {
                "color": KIND_COLOURS[kind],
                "size": (7 + 11 * (rows["judgments"] / judges["judgments"].max()) ** 0.5).tolist(),
            },
            "hovertemplate": "%{customdata}<extra></extra>",
        }
        for kind, rows in judges.assign(label=_labels(judges)).groupby("kind")
    ]
    axes = {"xaxis": axis(f"Bias: points above {judges.attrs['against']}"), "yaxis": axis("Spread of credences (SD)")}
    return figure(traces, 360, note, shapes=[guide(0, 0, 0, 1, yref="paper")], **axes)

"""Charts of the vote: a metric over all settings, accuracy against calls saved, and a row an item."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from voirdire.core.arrays import Bools, Ints
from voirdire.core.charts.heatmap import grid_heatmap
from voirdire.core.charts.statistics import guide
from voirdire.core.charts.theme import (
    AMBER,
    BLUE,
    GREY,
    LEGEND,
    PINK,
    SERIES,
    VERMILLION,
    axis,
    figure,
    literal,
    named_rows,
)
from voirdire.core.judgments.items import answer_text
from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.votes.sweep import VoteSetting, VoteSweep
from voirdire.core.words import decimal, percent

COLOURS = {"right": BLUE, "wrong": VERMILLION, "escalated": AMBER, "unchecked": PINK}
_MOST_TICKS = 8


def marks(name: str, cells: Bools | VoteSetting, **marker: Any) -> dict[str, Any]:
    """A trace of this `name` for a `vote_heatmap`, with a `marker` on one setting or on several `cells`."""
    x, y = (
        np.array([[cells.judges], [cells.agreement]]) if isinstance(cells, VoteSetting) else np.add(cells.nonzero(), 1)
    )
    place = {
        "x": x.tolist(),
        "y": y.tolist(),
        "hovertemplate": "%{y} of %{x} agree<extra></extra>",
        "cliponaxis": False,
    }
    return {"type": "scatter", "mode": "markers", "name": name, "showlegend": True, "marker": marker, **place}


def star(name: str, setting: VoteSetting) -> dict[str, Any]:
    """The `marks` of this `name` that single out one `setting`."""
    return marks(name, setting, color=AMBER, size=17, symbol="star", line={"color": "white", "width": 1})


def vote_heatmap(sweep: VoteSweep, metric: str, marked: Sequence[dict[str, Any]] = (), height: int = 320) -> go.Figure:
    """`metric` over a `sweep`, under the traces that are `marked`, `height` pixels high."""
    values = sweep.grid(metric).T
    scale = {"range": [0.5, sweep.most + 0.5], "dtick": -(-sweep.most // _MOST_TICKS), "showgrid": False}
    hover = f"%{{y}} of %{{x}} agree<br>{metric.capitalize()} %{{z:{'.3~g' if metric == 'cost' else '.3f'}}}"
    cells = {"z": values, "x0": 1, "y0": 1, "hovertemplate": f"{hover}<extra></extra>"}
    axes = axis("Judges asked", **scale), axis("Agreement needed", **scale)
    return grid_heatmap(cells, marked, height, sweep.table.provenance, *axes)


def savings_chart(sweep: VoteSweep, height: int = 330) -> go.Figure:
    """A dot for each setting of a `sweep` that escalates to a judge, `height` pixels high."""
    frame, who = sweep.to_frame(), literal(str(sweep.escalated_to), 24)
    alone = float(np.nan_to_num(sweep.second_opinions)[sweep.known].mean())
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": frame["coverage"].tolist(),
        "y": frame["accuracy"].tolist(),
        "customdata": frame[["judges", "agreement"]].to_numpy().tolist(),
        "text": [
            f"{row.agreement} of {row.judges} agree: accuracy {decimal(row.accuracy, 3)}, {percent(row.coverage)} saved"
            for row in frame.itertuples()
        ],
        "marker": {"color": BLUE, "size": 9, "opacity": 0.75},
        "hovertemplate": "%{text}<extra></extra>",
    }
    label = {
        "text": f"Always asking {who}",
        "x": 0,
        "xref": "paper",
        "xanchor": "left",
        "y": alone,
        "yanchor": "bottom",
    }
    return figure(
        [trace],
        height,
        sweep.table.provenance,
        xaxis=axis(f"Calls to {who} saved", range=[-0.03, 1.03], tickformat=".0%"),
        yaxis=axis("Accuracy overall"),
        shapes=[guide(0, alone, 1, alone, xref="paper")],
        annotations=[{**label, "showarrow": False}],
    )


def votes_on(sweep: VoteSweep, items: Ints) -> pd.DataFrame:
    """The replies on the `sweep`'s `items`, of which each is a `line` of a plot."""
    table, (rows, of_item, _, choices) = sweep.table, sweep.table.replies
    own = np.isin(of_item, items)
    columns = {"row": rows[own], "item": of_item[own], "choice": choices[own], "turn": sweep.turns[own]}
    lines = pd.Index(items).get_indexer(of_item[own])
    return pd.DataFrame({**columns, "line": lines, "share": table.variant_shares[rows[own]]})


def places(votes: pd.DataFrame, judges: int) -> pd.Series:
    """Where each of the `votes_on` some items stands when so many `judges` are asked: the commonest answer's first."""
    asked = votes[votes["turn"] < judges]
    support = asked.groupby(["line", "choice"])["share"].transform("sum") * (asked["choice"] != UNKNOWN)
    ordered = asked.assign(support=-support).sort_values(["line", "support", "choice", "turn"])
    return ordered.groupby("line")["share"].cumsum().round(3).reindex(votes.index)


def vote_dots(sweep: VoteSweep, items: Ints, votes: pd.DataFrame) -> go.Figure:
    """The first trace is the `votes_on` the `sweep`'s `items`, and the second a mark for each item's outcome."""
    table, said = sweep.table, sweep.table.judgments.take(votes["row"])
    cases = [votes["choice"] == UNKNOWN, ~sweep.known[votes["item"]], table.right[votes["item"], votes["choice"]]]
    colours = np.select(cases, [GREY, np.array(SERIES)[votes["choice"] % (len(SERIES) - 1)], BLUE], VERMILLION)
    answers = [
        "no usable answer"
        if table.choices[row] == UNKNOWN
        else answer_text(table, table.item_of[row], table.choices[row])
        for row in votes["row"]
    ]
    texts = [
        f"{literal(judge, 60)}: <b>{literal(answer, 60)}</b><br>{literal(why, 300)}"
        for judge, answer, why in zip(said["judge"], answers, said["explanation"], strict=True)
    ]
    names, lines = table.items["item"].take(items).tolist(), list(range(len(items)))
    dots = {"type": "scatter", "mode": "markers", "hovertemplate": "%{text}<extra></extra>", "showlegend": False}
    of_votes = {"y": votes["line"].tolist(), "customdata": votes["line"].tolist(), "text": texts}
    of_items = {"x": [0] * len(items), "y": lines, "customdata": lines, "text": list(map(literal, names))}
    key = {"right": BLUE, "wrong": VERMILLION} if sweep.known.any() else {}
    traces = [
        {
            **dots,
            **of_votes,
            "x": places(votes, sweep.most).tolist(),
            "marker": {"color": colours.tolist(), "size": 8, "opacity": 0.8},
        },
        {**dots, **of_items, "marker": {"color": GREY, "size": 10, "symbol": "diamond"}},
        *(
            {**dots, "x": [None], "y": [None], "name": name, "showlegend": True, "marker": {"color": colour, "size": 8}}
            for name, colour in {**key, "no answer": GREY, "escalated": AMBER}.items()
        ),
    ]
    traces[-1]["marker"]["symbol"] = "diamond"
    ticks = list(range(1, sweep.most + 1, -(-sweep.most // (2 * _MOST_TICKS))))
    return figure(
        traces,
        125 + 15 * max(len(items), 4),
        table.provenance,
        xaxis=axis("Votes, the commonest answer's first", range=[-0.6, sweep.most + 0.6], tickvals=ticks, side="top"),
        yaxis=named_rows(names, 24, tickfont={"size": 11}, showgrid=False),
        legend={**LEGEND, "y": 0, "yanchor": "top"},
    )

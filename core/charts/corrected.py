"""Corrected figures beside the judges' own."""

import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts.statistics import error_bars, intervals_chart
from voirdire.core.charts.theme import BLUE, GREY, PINK, axis, figure, literal, named_rows
from voirdire.core.judgments.estimation import ShareEstimate
from voirdire.core.judgments.standings import Standings
from voirdire.core.judgments.versions import Comparison
from voirdire.core.words import decimal, plain

_MOST_ROWS = 40
_JUDGES_ONLY = {"size": 9, "color": PINK, "symbol": "diamond"}


def share_chart(estimate: ShareEstimate) -> go.Figure:
    """The three answers in `estimate`."""
    rows, title = estimate.to_frame(), literal(estimate.quantity.name)
    labels, colours = rows["method"].str.capitalize().tolist(), [BLUE, GREY, PINK]
    chart = intervals_chart(labels, rows, title, estimate.provenance, None, colours, estimate.confidence)
    return chart.update_layout(height=240)


def _dots(name: str, values: pd.Series, **settings: object) -> dict[str, object]:
    where = {"x": values.astype(float).tolist(), "y": list(range(len(values))), "text": list(map(decimal, values))}
    return {"type": "scatter", "mode": "markers", "name": name, **where, "hovertemplate": "%{text}", **settings}


def _forest(rows: pd.DataFrame, value: str, is_corrected: bool) -> list[dict[str, object]]:
    marker = {"size": 10, "color": BLUE} if is_corrected else _JUDGES_ONLY
    own = _dots(
        "Corrected" if is_corrected else "Judges only", rows[value], marker=marker, error_x=error_bars(rows, value)
    )
    return [*[_dots("Judges only", rows["judges_only"], marker=_JUDGES_ONLY)] * is_corrected, own]


def slices_chart(estimate: ShareEstimate, rows: pd.DataFrame) -> go.Figure:
    """The `rows` that `by` gave of an `estimate`."""
    rows = rows.head(_MOST_ROWS)
    title = f"{literal(estimate.quantity.name)}, with {plain(100 * estimate.confidence)}% interval"
    layout = {"xaxis": axis(title), "yaxis": named_rows(rows["slice"].replace("", "(blank)").tolist())}
    return figure(_forest(rows, "rate", True), 130 + 27 * len(rows), estimate.provenance, **layout)


def ranking_chart(found: Standings) -> go.Figure:
    """A row for each system that was `found`: its score, and beside it the ranks that it could hold."""
    rows, total = found.systems.head(_MOST_ROWS), len(found.systems)
    ranks = {
        **{"type": "bar", "orientation": "h", "name": "Possible ranks", "xaxis": "x2", "y": list(range(len(rows)))},
        **{"base": (rows["rank_low"] - 0.5).tolist(), "x": (rows["rank_high"] - rows["rank_low"] + 1).tolist()},
        "customdata": rows[["rank_low", "rank_high"]].to_numpy().tolist(),
        **{"width": 0.55, "marker": {"color": BLUE, "opacity": 0.4}},
        "hovertemplate": "%{customdata[0]} to %{customdata[1]}",
    }
    own = _dots(
        "Judges only", rows["judges_rank"], marker=_JUDGES_ONLY, xaxis="x2", showlegend=False, hovertemplate="%{x}"
    )
    layout = {
        "xaxis": axis(f"{literal(found.score_name)}, with {plain(100 * found.confidence)}% interval", domain=[0, 0.58]),
        "xaxis2": axis("Rank", domain=[0.64, 1], range=[0.4, total + 0.6], tick0=1, dtick=1 + total // 12),
        "yaxis": named_rows(rows["system"].tolist()),
    }
    traces = [*_forest(rows, "score", found.is_corrected), ranks, own]
    return figure(traces, 130 + 22 * len(rows), found.quantity.provenance, **layout)


def gains_chart(found: Comparison) -> go.Figure:
    """What the new judge that was `found` gains, overall and on each category."""
    rows = pd.concat([pd.DataFrame([found.overall]), found.categories.head(_MOST_ROWS)]).dropna(subset="difference")
    labels = ["Overall", *(f"Truth: {value}" for value in rows["value"][1:])]
    title = "Gain in accuracy" if found.audit.counts_hits else "Fall in mean error"
    chart = intervals_chart(labels, rows.assign(value=rows["difference"]), title, found.audit.table.provenance, 0)
    return chart.update_layout(height=130 + 32 * len(rows))

"""One palette (Okabe and Ito's, safe for colour-blind readers) and one layout, for light and dark backgrounds."""

import html
import re
from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from voirdire.core.judgments.scales import Scale
from voirdire.core.words import shorten

BLUE, SKY, VERMILLION, AMBER = "#1f7fc0", "#56b4e9", "#d55e00", "#e69f00"
GREEN, PINK, GREY = "#009e73", "#cc79a7", "#8793a0"
OUTCOME_COLOURS = {"tp": BLUE, "fp": VERMILLION, "fn": AMBER, "tn": GREY, "": PINK}
KIND_COLOURS = {"person": SKY, "simulated": SKY, "model": PINK}
EXPERT = GREEN
SERIES = (BLUE, PINK, GREEN, SKY, GREY)
GRID_LINE = "rgba(135,147,160,0.22)"
LEGEND = {"orientation": "h", "x": 0, "itemclick": False, "itemdoubleclick": False}
GUIDE = {"color": GREY, "width": 1, "dash": "dot"}


def literal(text: str, most: int = 400, width: int = 70) -> str:
    """Users' `text` where Plotly would read HTML: `most` characters of it, in lines of `width`."""
    text = shorten(" ".join(text.split()), most)
    # textwrap would take most of the time that a dot plot needs.
    lines = re.findall(rf"\S.{{0,{width - 1}}}(?= |$)|\S{{{width}}}", text)
    return "<br>".join(html.escape(line, quote=False) for line in lines)


def axis(title: str = "", **settings: Any) -> dict[str, Any]:
    """An axis with this `title`; `settings` go to Plotly."""
    defaults = {"gridcolor": GRID_LINE, "zeroline": False, "automargin": True, "fixedrange": True}
    return {"title": {"text": title, "standoff": 6}, **defaults, **settings}


def scale_title(scale: Scale, opening: str = "") -> str:
    """For an axis from 0 to 100 that shows answers on `scale`, with any `opening` word."""
    low, high = map(scale.words, scale.span)
    ends = "" if scale.has_threshold else f" (0 is {literal(low, 20)}, 100 is {literal(high, 20)})"
    return f"{opening} {scale.noun}".strip().capitalize() + ends


def named_rows(labels: Sequence[str], most: int = 34, **settings: Any) -> dict[str, Any]:
    """A y axis whose rows 0, 1, 2… read from the top, with `labels` of `most` characters; `settings` go to Plotly.

    The rows are positions, not categories, so that 007 stays text.
    """
    texts = [literal(label, most) for label in labels]
    return axis(range=[len(labels) - 0.4, -0.6], tickvals=list(range(len(labels))), ticktext=texts, **settings)


def figure(traces: Sequence[dict[str, Any]], height: int = 320, note: str = "", **layout: Any) -> go.Figure:
    """`traces` in the theme, `height` pixels high, with Plotly's `layout` settings.

    `note` says that data is simulated or model-labelled, and goes wherever the chart goes.
    """
    defaults = {
        "template": {},
        "height": height,
        "margin": {"l": 10, "r": 14, "t": 30, "b": 10},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "font": {"family": "Source Sans, system-ui, sans-serif", "size": 13, "color": "#1c2733"},
        "hoverlabel": {"bgcolor": "#1c2733", "bordercolor": GREY, "font": {"color": "#ffffff"}, "align": "left"},
        "hovermode": "closest",
        "dragmode": False,  # or a finger on a chart could not scroll the page
        "legend": {**LEGEND, "y": 1, "yanchor": "bottom"},
        "colorway": SERIES,
    }
    chart = go.Figure(list(traces), {**defaults, **layout})
    if note:
        title = chart.layout.xaxis.title
        title.text = f'{title.text}<br><span style="font-size:11px">({literal(note, width=44)})</span>'
    return chart

"""Charts for the Models and Results pages."""

import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts.statistics import intervals_chart
from voirdire.core.charts.theme import BLUE, GREY, SERIES, SKY, axis, figure, literal
from voirdire.core.panels.comparison import score_frame
from voirdire.core.panels.runs import BESIDE, DETECTIVE, Run
from voirdire.core.panels.scores import SCORES


def methods_chart(run: Run, score: str = "question_accuracy") -> go.Figure:
    """Each of the `run`'s methods by one `score`. Detectives stand out, and the dotted line is the majority vote."""
    frame = score_frame(run)
    frame = frame[frame["score"] == score].set_index("method")
    detectives = {DETECTIVE, "calibrated", *(BESIDE + model for model in run.beside)}
    colours = [BLUE if name in detectives else GREY if name in run.collaborators else SKY for name in frame.index]
    labels, note = [run.label(name) for name in frame.index], "synthetic questions" if run.synthetic else ""
    chart = intervals_chart(labels, frame, SCORES[score][0], note, frame.at["majority", "value"], colours)
    # On a phone the methods' names leave the axis too narrow for its title on one line.
    return chart.update_xaxes(
        title={"text": chart.layout.xaxis.title.text.replace(", with", ",<br>with"), "font_size": 13}
    )


def loss_chart(losses: pd.DataFrame) -> go.Figure:
    """A smoothed curve for each series in `losses`, over the raw one."""
    traces = []
    for number, (series, rows) in enumerate(losses.groupby("series")):
        line = {"type": "scatter", "mode": "lines", "x": rows["step"].tolist()}
        colour = SERIES[number % len(SERIES)]
        raw = {"y": rows["loss"].tolist(), "opacity": 0.25, "showlegend": False, "hoverinfo": "skip"}
        smooth = {"y": rows["loss"].ewm(span=12).mean().tolist(), "name": literal(series, 40), "showlegend": True}
        traces += [
            {**line, **raw, "line": {"color": colour, "width": 1}},
            {**line, **smooth, "line": {"color": colour}},
        ]
    return figure(traces, 240, xaxis=axis("Step"), yaxis=axis("Training loss", rangemode="tozero"))

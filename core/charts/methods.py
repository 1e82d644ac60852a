"""Charts for the Models and Results pages."""

import pandas as pd
import plotly.graph_objects as go

from voirdire.core.charts.statistics import intervals_chart
from voirdire.core.charts.theme import BLUE, GREEN, GREY, SERIES, SKY, axis, figure, literal
from voirdire.core.panels.comparison import score_frame
from voirdire.core.panels.contrasts import CONDITIONS, PAPER, RECORDED, YOURS
from voirdire.core.panels.runs import BESIDE, CHECKED, DETECTIVE, Run
from voirdire.core.panels.scores import SCORES


def methods_chart(run: Run, score: str = "question_accuracy") -> go.Figure:
    """Each of the `run`'s methods by one `score`. Detectives stand out, and the dotted line is the majority vote."""
    frame = score_frame(run)
    frame = frame[frame["score"] == score].set_index("method")
    detectives = {DETECTIVE, CHECKED, "calibrated", *(BESIDE + model for model in run.beside)}
    colours = [BLUE if name in detectives else GREY if name in run.collaborators else SKY for name in frame.index]
    labels, note = [run.label(name) for name in frame.index], "synthetic questions" if run.synthetic else ""
    return _narrow(intervals_chart(labels, frame, SCORES[score][0], note, frame.at["majority", "value"], colours))


def contrasts_chart(kind: str, frame: pd.DataFrame) -> go.Figure:
    """The differences in macro F1 of a `contrast_frame` of this `kind`, given as `frame`. The paper's are grey."""
    frame = frame[frame["score"] == "f1_macro"]
    styles = {YOURS: ("Yours: ", GREEN), RECORDED: ("", BLUE), PAPER: ("Paper: ", GREY)}
    labels = [styles[source][0] + label for source, label in zip(frame["source"], frame["label"], strict=True)]
    title = "Macro F1: {} minus {}".format(*CONDITIONS[kind])
    return _narrow(intervals_chart(labels, frame, title, "", 0, [styles[source][1] for source in frame["source"]]))


def _narrow(chart: go.Figure) -> go.Figure:
    """On a phone the rows' names leave the axis too narrow for its title on one line."""
    title = chart.layout.xaxis.title.text.replace(", with 9", ",<br>with 9")
    return chart.update_xaxes(title={"text": title, "font_size": 13})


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

"""One metric over all settings."""

import numpy as np
import plotly.graph_objects as go

from voirdire.core.arrays import Bools
from voirdire.core.charts.theme import VERMILLION, axis, figure
from voirdire.core.trees.counts import metric_label
from voirdire.core.trees.engine import Sweep


def heatmap(sweep: Sweep, metric: str = "precision", marked: Bools | None = None, height: int = 320) -> go.Figure:
    """Cells where the metric is undefined stay empty. `marked` cells, such as a fit's ties, get a ring."""
    traces = [
        {
            "type": "heatmap",
            "z": sweep.grid(metric).T.astype("float32"),
            "zmin": 0,
            "zmax": 1,
            "colorscale": "Viridis",
            "colorbar": {"thickness": 9, "outlinewidth": 0, "xpad": 3, "ypad": 0, "dtick": 0.25},
            "hoverongaps": False,
            "hovertemplate": f"Percentile %{{x}}, threshold %{{y}}<br>{metric_label(metric)} %{{z:.2f}}<extra></extra>",
        }
    ]
    if marked is not None and marked.any():
        percentiles, thresholds = np.nonzero(marked)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": f"best settings ({len(percentiles):,} tied)",
                "showlegend": True,
                "cliponaxis": False,
                "x": percentiles,
                "y": thresholds,
                "marker": {"color": VERMILLION, "size": 7, "line": {"color": "white", "width": 1}},
                "hovertemplate": "Percentile %{x}, threshold %{y}<extra></extra>",
            }
        )
    scale = {"range": [-0.5, 100.5], "dtick": 25, "showgrid": False}
    return figure(
        traces,
        height,
        sweep.cohort.study.provenance,
        xaxis=axis("Percentile", **scale),
        yaxis=axis("Threshold", **scale),
        margin={"l": 10, "r": 10, "t": 8 if marked is None else 30, "b": 10},
    )

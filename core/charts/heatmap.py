"""One metric over all settings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from voirdire.core.charts.theme import AMBER, VERMILLION, axis, figure
from voirdire.core.trees.certification import Certificate
from voirdire.core.trees.engine import GRID, Setting, Sweep, exact
from voirdire.core.trees.fitting import Fit
from voirdire.core.trees.rules import Rule


def _marks(sweep: Sweep, name: str, settings: Sequence[Setting], **marker: Any) -> dict[str, Any]:
    thresholds = [setting.threshold for setting in settings]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "showlegend": True,
        "cliponaxis": False,
        "x": [setting.percentile for setting in settings],
        "y": np.interp(thresholds, sweep.thresholds, np.arange(len(sweep.thresholds))).tolist(),
        "text": list(map(str, thresholds)),
        "marker": {"line": {"color": "white", "width": 1}, **marker},
        "hovertemplate": "Percentile %{x}, threshold %{text}<extra></extra>",
    }


def heatmap(
    sweep: Sweep, metric: str = "precision", marks: Sequence[dict[str, Any]] = (), height: int = 320
) -> go.Figure:
    """`metric` over `sweep`, empty where it is undefined, under the traces in `marks`; `height` is in pixels."""
    values = sweep.grid(metric).T
    # A half such as 0.145 is stored just below itself, and the hover would round it down.
    z = np.where(np.isclose(100 * values % 1, 0.5, 0, 1e-9), values + 1e-6, values).astype("float32")
    cells: dict[str, Any] = {"z": z, "zmin": 0, "zmax": 1}
    scale, notches = {"range": [-0.5, 100.5], "dtick": 25, "showgrid": False}, len(sweep.thresholds)
    upright, threshold = axis("Threshold", **scale), "%{y}"
    if not sweep.has_whole_thresholds:
        labels = [str(exact(value)) for value in sweep.thresholds]
        ticks = np.searchsorted(sweep.thresholds, GRID[::25]) if np.isin(GRID, sweep.thresholds).all() else GRID[::20]
        upright |= {"range": [-0.5, notches - 0.5], "tickvals": ticks.tolist(), "ticktext": [labels[i] for i in ticks]}
        cells["text"], threshold = [[label] * len(GRID) for label in labels], "%{text}"
    reading = f"{metric.capitalize()} %{{z:.2f}}"
    cells["hovertemplate"] = f"Percentile %{{x}}, threshold {threshold}<br>{reading}<extra></extra>"
    across = "Percentile" if Rule.of(sweep.cohort).step.uses_percentile else "Percentile (unused by this rule)"
    return grid_heatmap(cells, marks, height, sweep.cohort.study.provenance, axis(across, **scale), upright)


def grid_heatmap(
    cells: dict[str, Any], marks: Sequence[dict[str, Any]], height: int, note: str, across: Any, upright: Any
) -> go.Figure:
    """The `cells` of all settings under some `marks`, with the axes `across` and `upright`, as `figure` draws it.

    `height` and `note` go there.
    """
    colours = {
        "colorscale": "Viridis",
        "colorbar": {"thickness": 9, "outlinewidth": 0, "xpad": 3, "ypad": 0, "nticks": 6},
    }
    margin = {"l": 10, "r": 10, "t": 30 if marks else 8, "b": 10}
    trace = {"type": "heatmap", "hoverongaps": False, **colours, **cells}
    return figure([trace, *marks], height, note, xaxis=across, yaxis=upright, margin=margin)


def fit_heatmap(sweep: Sweep, fitted: Fit) -> go.Figure:
    """The metric that `fitted` is judged by over `sweep`, with a dot on each of its best settings."""
    tied = fitted.tied_settings
    marks = [_marks(sweep, f"best settings ({len(tied):,} tied)", tied, color=VERMILLION, size=7)] if tied else []
    return heatmap(sweep, fitted.metric, marks, 380)


def certificate_heatmap(sweep: Sweep, certificate: Certificate) -> go.Figure:
    """Precision over `sweep`, with the settings that `certificate` covers, and a star on the one that it gives."""
    marks = []
    if setting := certificate.setting:
        marks = [
            _marks(sweep, "guaranteed", certificate.passed, color=VERMILLION, size=5, line={"width": 0}),
            _marks(sweep, "with the most recall", [setting], color=AMBER, size=17, symbol="star"),
        ]
    return heatmap(sweep, "precision", marks, 380)

"""All that the live explorer draws: figures, the count grids, and one page of rows at every percentile."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import plotly.graph_objects as go

from voirdire.core.charts.dots import MOST_DOTS_A_STEP, step_dots, tree_dots
from voirdire.core.charts.heatmap import heatmap
from voirdire.core.charts.theme import OUTCOME_COLOURS
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import METRICS, OUTCOMES, metric_label
from voirdire.core.trees.engine import Setting, Sweep, step_scores, tree_scores

_MOST_TREES = 60
_MOST_STEPS = 300


def asset(name: str) -> str:
    """A script or style sheet that the dashboard and the report share."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def figure_data(figure: go.Figure) -> Any:
    return json.loads(figure.to_json())


def _page_size(cohort: Cohort) -> int:
    return int(np.clip(_MOST_STEPS / cohort.steps_per_tree.mean(), 1, _MOST_TREES))


def page_count(cohort: Cohort) -> int:
    return math.ceil(len(cohort.tree_rows) / _page_size(cohort))


def explorer_data(shown: Sweep, mapped: Sequence[Sweep], metrics: Sequence[str], page: int = 1) -> dict[str, Any]:
    """`mapped` are the sweeps that get heatmaps: the one shown, or one for each depth."""
    cohort, size = shown.cohort, _page_size(shown.cohort)
    first = (min(page, page_count(cohort)) - 1) * size
    rows = cohort if len(cohort.trees) <= size else cohort.narrowed(cohort.trees[first : first + size])
    notes = [f"Trees {first + 1:,} to {first + len(rows.trees):,} of {len(cohort.trees):,}; the counts cover all."]
    notes = notes if rows is not cohort else []
    if rows.judgments_per_step.max() > MOST_DOTS_A_STEP:
        notes.append(f"A crowded step shows {MOST_DOTS_A_STEP} of its judgments at most, evenly spaced.")
    heatmaps = [
        {
            "title": metric_label(metric) + (f", depth {sweep.cohort.depth}" if len(mapped) > 1 else ""),
            "metric": metric,
            "sweep": position,
            "figure": figure_data(heatmap(sweep, metric, height=260 if len(mapped) > 1 else 330)),
        }
        for metric in metrics
        for position, sweep in enumerate(mapped)
    ]
    return {
        "counts": _counts(shown),
        "sweeps": [_counts(sweep) for sweep in mapped],
        "heatmaps": heatmaps,
        "trees": rows.trees,
        "claims": [cohort.study.root_claims.get(tree, "") for tree in rows.trees],
        "truths": [bool(true) if known else None for true, known in zip(rows.is_true, rows.has_truth, strict=True)],
        "treeScores": tree_scores(rows).tolist(),
        "stepScores": step_scores(rows).round(2).tolist(),
        "treeFigure": figure_data(tree_dots(rows, Setting())),
        "stepFigure": figure_data(step_dots(rows, Setting())),
        "note": " ".join(notes),
        "colours": OUTCOME_COLOURS,
        "outcomes": OUTCOMES,
        "metrics": METRICS,
    }


def _counts(sweep: Sweep) -> dict[str, Any]:
    return {
        "tp": sweep.tp.tolist(),
        "fp": sweep.fp.tolist(),
        "positives": sweep.positives,
        "negatives": sweep.negatives,
    }

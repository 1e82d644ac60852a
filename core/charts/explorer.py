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
from voirdire.core.trees.counts import METRICS, OUTCOMES
from voirdire.core.trees.engine import GRID, Setting, Sweep, evaluate
from voirdire.core.trees.rules import Rule
from voirdire.core.words import shorten

_MOST_TREES = 60
_MOST_STEPS = 300


def asset(name: str) -> str:
    """The script or style sheet `name`, which the dashboard and the report share."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def figure_data(figure: go.Figure) -> Any:
    """`figure` as plain data for a script."""
    return json.loads(figure.to_json())


def _page_size(cohort: Cohort) -> int:
    return int(np.clip(_MOST_STEPS / cohort.steps_per_tree.mean(), 1, _MOST_TREES))


def page_count(cohort: Cohort) -> int:
    """How many pages of dots `cohort` fills."""
    return math.ceil(len(cohort.tree_rows) / _page_size(cohort))


def explorer_data(shown: Sweep, mapped: Sequence[Sweep], metrics: Sequence[str], page: int = 1) -> dict[str, Any]:
    """What explorer.js looks up.

    Args:
        shown: The sweep behind the counts and the dots.
        mapped: The sweeps that get heatmaps: the one shown, or one for each depth, at the same thresholds.
        metrics: Each gets a heatmap for each of `mapped`.
        page: Of the dots, from 1.
    """
    cohort, size, rule = shown.cohort, _page_size(shown.cohort), Rule.of(shown.cohort)
    first = (min(page, page_count(cohort)) - 1) * size
    # Ordered at one fixed setting, so that rows keep their places while a slider moves.
    usual = evaluate(cohort, Setting())
    usual = usual if len(cohort.trees) <= size else usual.among(slice(first, first + size))
    rows = usual.cohort
    on_page = np.isin(cohort.step_rows, rows.step_rows)
    step_scores = rule.in_blocks(cohort, GRID, lambda scores: scores[:, on_page])
    study, span = cohort.study, f"{first + 1:,} to {first + len(rows.trees):,} of {len(cohort.trees):,}"
    notes = [] if rows is cohort else [f"Dots for {study.noun}s {span}."]
    if rows.judgments_per_step.max() > MOST_DOTS_A_STEP:
        notes.append(f"A crowded {study.step_noun} shows {MOST_DOTS_A_STEP} of its judgments at most, evenly spaced.")
    heatmaps = [
        {
            "title": metric.capitalize() + (f", depth {sweep.cohort.depth}" if len(mapped) > 1 else ""),
            "metric": metric,
            "sweep": position,
            "figure": figure_data(heatmap(sweep, metric, height=260 if len(mapped) > 1 else 330)),
        }
        for metric in (metrics if cohort.has_truth.any() else ())
        for position, sweep in enumerate(mapped)
    ]
    return {
        "counts": _counts(shown),
        "sweeps": [_counts(sweep) for sweep in mapped],
        "heatmaps": heatmaps,
        "trees": rows.trees,
        "claims": [shorten(cohort.headlines.get(tree, ""), 200) for tree in rows.trees],
        "truths": [bool(true) if known else None for true, known in zip(rows.is_true, rows.has_truth, strict=True)],
        "thresholds": shown.thresholds.tolist(),
        "usesPercentile": rule.step.uses_percentile,
        "noun": study.noun,
        "stepNoun": study.step_noun,
        "scoredBy": "its score" if study.is_flat else f"the {rule.tree_score}",
        "dotTitles": ["Scores", "Judgments"] if study.is_flat else ["Steps by tree", "Judgments by step"],
        "treeScores": shown.scores[: len(step_scores), first : first + size].tolist(),
        "stepScores": step_scores.round(2).tolist(),
        "treeFigure": figure_data(tree_dots(usual)),
        "stepFigure": figure_data(step_dots(rows, Setting.threshold)),
        "note": " ".join(notes),
        "colours": OUTCOME_COLOURS,
        "outcomes": OUTCOMES,
        "metrics": METRICS,
    }


def _counts(sweep: Sweep) -> dict[str, Any]:
    return {name: np.asarray(getattr(sweep, name)).tolist() for name in ("tp", "fp", "positives", "negatives")}

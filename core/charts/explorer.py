"""All that the live explorer draws, for trees and for votes: figures, the count grids, and one page of rows.

explorer.js knows neither. It gets:
    sliders: The two parts of a setting, each with its `values`. The second's `cuts` are what a score must exceed.
    grids: Sets of counts by name, each a number or a grid over the sliders. The first set is the one that is shown.
    board: The counts that are buttons, with their headings. metrics: Sums of counts, divided by others.
    maps: Charts of a metric over all settings. rows: The page's items, and their scores for each value of the first
    slider. plots: Their dot plots, of which the first has two traces that move.
"""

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
from voirdire.core.charts.votes import COLOURS as VOTE_COLOURS
from voirdire.core.charts.votes import places, savings_chart, vote_dots, vote_heatmap, votes_on
from voirdire.core.judgments.items import title
from voirdire.core.judgments.votes.sweep import METRICS as VOTE_METRICS
from voirdire.core.judgments.votes.sweep import OUTCOMES as VOTE_OUTCOMES
from voirdire.core.judgments.votes.sweep import VoteSweep
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.counts import FRACTIONS, METRICS, OUTCOMES
from voirdire.core.trees.engine import GRID, Setting, Sweep, evaluate
from voirdire.core.trees.rules import Rule
from voirdire.core.words import count, shorten

_MOST_TREES = 60
_MOST_STEPS = 300
_MOST_ITEMS, _MOST_VOTES = 36, 450


def asset(name: str) -> str:
    """The script or style sheet `name`, which the dashboard and the report share."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def figure_data(figure: go.Figure) -> Any:
    """`figure` as plain data for a script."""
    return json.loads(figure.to_json())


def _page_size(swept: Cohort | VoteSweep) -> int:
    if isinstance(swept, VoteSweep):
        return int(np.clip(_MOST_VOTES * swept.asked.sum() / len(swept.turns), 1, _MOST_ITEMS))
    return int(np.clip(_MOST_STEPS / swept.steps_per_tree.mean(), 1, _MOST_TREES))


def page_count(swept: Cohort | VoteSweep) -> int:
    """How many pages of dots the `swept` trees or votes fill."""
    return math.ceil((swept.asked.sum() if isinstance(swept, VoteSweep) else len(swept.tree_rows)) / _page_size(swept))


def _metric(part: Sequence[str], whole: Sequence[str], about: str, digits: int | None = 2) -> dict[str, Any]:
    return {"part": part, "whole": whole, "about": about, "digits": digits}


def _slider(name: str, label: str, about: str, values: Any, **more: Any) -> dict[str, Any]:
    return {"name": name, "label": label, "about": about, "values": np.asarray(values).tolist(), "origin": 0, **more}


def _plain(grid: Any) -> Any:
    """For JSON, which has no NaN. A grid that holds one number is that number."""
    grid = np.asarray(grid)
    return grid.flat[0].item() if (grid == grid.flat[0]).all() else _with_nulls(grid)


def _with_nulls(values: Any) -> Any:
    return np.where(np.isnan(values), np.array(None), values).tolist()


def explorer_data(shown: Sweep, mapped: Sequence[Sweep], metrics: Sequence[str], page: int = 1) -> dict[str, Any]:
    """What explorer.js looks up, for trees.

    Args:
        shown: The sweep behind the counts and the dots.
        mapped: The sweeps that get heatmaps: the one shown, or one for each depth, at the same thresholds.
        metrics: Each gets a heatmap for each of `mapped`.
        page: Of the dots, from 1.
    """
    cohort, rule, study = shown.cohort, Rule.of(shown.cohort), shown.cohort.study
    sweeps, scored_by = (
        list(dict.fromkeys([shown, *mapped])),
        "its score" if study.is_flat else f"the {rule.tree_score}",
    )
    of_percentile = f"Which judgment speaks for each {study.step_noun}: 0 is the lowest, and 100 the highest."
    of_threshold = f"Each {study.noun} is accepted when {scored_by} is strictly above this."
    counts = [{"name": name, "label": f"{OUTCOMES[name]}s"} for name in ("tp", "fp", "fn", "tn")]
    true, false = ("True claim", "False claim") if cohort.good is None else ("Good", "Not good")
    board = ["", true, false, "Accepted", *counts[:2], "Rejected", *counts[2:]]
    return {
        "noun": study.noun,
        "sliders": [
            _slider("percentile", "Percentile", of_percentile, GRID, isIdle=not rule.step.uses_percentile),
            _slider("threshold", "Threshold", of_threshold, shown.thresholds, cuts=shown.thresholds.tolist()),
        ],
        "grids": [
            {
                "tp": one.tp.tolist(),
                "fp": one.fp.tolist(),
                "fn": (one.positives - one.tp).tolist(),
                "tn": (one.negatives - one.fp).tolist(),
            }
            for one in sweeps
        ],
        "board": {"columns": "auto 1fr 1fr", "cells": board, "metrics": ["precision", "recall", "accuracy"]},
        "metrics": {name: _metric(*FRACTIONS[name], about) for name, about in METRICS.items()},
        "colours": OUTCOME_COLOURS,
        "mapsInRow": min(len(mapped), 4) if len(mapped) > 1 else None,
        "maps": [
            {
                "title": metric.capitalize() + (f", depth {sweep.cohort.depth}" if len(mapped) > 1 else ""),
                "metric": metric,
                "grid": sweeps.index(sweep),
                "figure": figure_data(heatmap(sweep, metric, height=260 if len(mapped) > 1 else 330)),
            }
            for metric in (metrics if cohort.has_truth.any() else ())
            for sweep in mapped
        ],
        **_tree_rows(shown, page),
    }


def _tree_rows(shown: Sweep, page: int) -> dict[str, Any]:
    cohort, size, study = shown.cohort, _page_size(shown.cohort), shown.cohort.study
    first = (min(page, page_count(cohort)) - 1) * size
    # Ordered at one fixed setting, so that rows keep their places while a slider moves.
    usual = evaluate(cohort, Setting())
    usual = usual if len(cohort.trees) <= size else usual.among(slice(first, first + size))
    rows = usual.cohort
    on_page = np.isin(cohort.step_rows, rows.step_rows)
    step_scores = Rule.of(cohort).in_blocks(cohort, GRID, lambda scores: scores[:, on_page])
    span = f"{first + 1:,} to {first + len(rows.trees):,} of {len(cohort.trees):,}"
    notes = [] if rows is cohort else [f"Dots for {study.noun}s {span}."]
    if rows.judgments_per_step.max() > MOST_DOTS_A_STEP:
        notes.append(f"A crowded {study.step_noun} shows {MOST_DOTS_A_STEP} of its judgments at most, evenly spaced.")
    titles = ["Scores", "Judgments"] if study.is_flat else ["Steps by tree", "Judgments by step"]
    figures = tree_dots(usual), step_dots(rows, Setting.threshold)
    return {
        "rows": {
            "names": rows.trees,
            "claims": [shorten(cohort.headlines.get(tree, ""), 200) for tree in rows.trees],
            "scores": shown.scores[: len(step_scores), first : first + size].tolist(),
            "dots": step_scores.round(2).tolist(),
            "above": [np.select([rows.is_true, rows.is_false], ["tp", "fp"], "").tolist()],
            "below": np.select([rows.is_true, rows.is_false], ["fn", "tn"], "").tolist(),
        },
        "plots": [{"title": name, "figure": figure_data(one)} for name, one in zip(titles, figures, strict=True)],
        "note": " ".join(notes),
    }


def vote_explorer_data(swept: VoteSweep, page: int = 1) -> dict[str, Any]:
    """What explorer.js looks up, for the `swept` votes and this `page` of dots."""
    noun, numbers = swept.table.noun, np.arange(1, swept.most + 1)
    order = f"They are drawn from each {noun}'s own." if swept.is_drawn else "The best are asked first."
    of_agreement = f"Each {noun} is decided when one answer leads with at least so many votes, and is else escalated."
    counted = [
        name for name in ("right", "wrong", "unchecked", "escalated") if swept.counts[name].any() or name == "escalated"
    ]
    counted = list(dict.fromkeys(["right", "wrong"] * bool(swept.known.any()) + counted))
    maps = [
        {
            "title": name.capitalize(),
            "metric": name,
            "grid": 0,
            "figure": figure_data(vote_heatmap(swept, name, height=330)),
        }
        for name in swept.metrics
        if name != "accuracy"
    ]
    if "accuracy" in swept.metrics:
        figure = figure_data(savings_chart(swept))
        maps.insert(
            0,
            {
                "title": "Accuracy overall",
                "metric": "accuracy",
                "grid": 0,
                "figure": figure,
                "at": ["coverage", "accuracy"],
            },
        )
    return {
        "noun": noun,
        "sliders": [
            _slider("judges", "Judges asked", f"How many judges see each {noun}. {order}", numbers, origin=1),
            _slider(
                "agreement",
                "Agreement needed",
                of_agreement,
                numbers,
                origin=1,
                cuts=(numbers - 0.5).tolist(),
                isCapped=True,
            ),
        ],
        "grids": [{name: _plain(grid) for name, grid in swept.counts.items()}],
        "board": {
            "columns": f"repeat({len(counted)}, 1fr)",
            "cells": [{"name": name, "label": VOTE_OUTCOMES[name]} for name in counted],
            "metrics": swept.metrics,
        },
        "metrics": {name: _metric(*terms, None if name == "cost" else 3) for name, terms in VOTE_METRICS.items()},
        "colours": VOTE_COLOURS,
        "maps": maps,
        **_vote_rows(swept, page),
    }


def _vote_rows(swept: VoteSweep, page: int) -> dict[str, Any]:
    """Every page runs from the surest mistakes to the surest right answers, so that each is a fair cross-section."""
    leads, pages, asked = swept.leaders[0], page_count(swept), np.flatnonzero(swept.asked)
    ordered = asked[np.argsort((leads[-1] * np.where(swept.known & ~swept.hits[-1], -1, 1))[asked], kind="stable")]
    items = ordered[min(page, pages) - 1 :: pages]
    votes, about = votes_on(swept, items), swept.table.items.take(items)
    part = (
        f"Dots for {len(items):,} of {count(len(asked), swept.table.noun)}, spread evenly by the votes of all judges."
    )
    return {
        "rows": {
            "names": about["item"].tolist(),
            "claims": [shorten(title(item), 200) for item in about.itertuples()],
            "scores": leads[:, items].tolist(),
            "marks": [[0] * len(items)],
            "dots": [_with_nulls(places(votes, size + 1)) for size in range(swept.most)],
            "above": np.where(
                swept.known[items], np.where(swept.hits[:, items], "right", "wrong"), "unchecked"
            ).tolist(),
            "below": ["escalated"] * len(items),
        },
        "plots": [{"title": f"Votes by {swept.table.noun}", "figure": figure_data(vote_dots(swept, items, votes))}],
        "note": part * (pages > 1),
    }

"""The dot plots: a row a tree, and a row a step."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from voirdire.core.arrays import Ints, group_means
from voirdire.core.charts import theme
from voirdire.core.charts.theme import AMBER, GREY, axis, figure, literal, named_rows, scale_title
from voirdire.core.trees.chains import step_truths
from voirdire.core.trees.cohort import Cohort
from voirdire.core.trees.engine import Evaluation
from voirdire.core.trees.rules import Rule
from voirdire.core.words import shorten

MOST_DOTS_A_STEP = 60
_ROW_PIXELS = 12


def _grouped_rows(groups: Ints, order: Ints, titles: Sequence[str]) -> tuple[Ints, list[dict[str, Any]], int]:
    """Each item's row, with a row left free above each group for its title; the titles; and the count of rows."""
    rows, headings, next_row = np.zeros(len(groups), dtype=int), [], 0
    for group, title in enumerate(titles):
        if len(members := order[groups[order] == group]):
            place = {"xref": "paper", "x": 0, "xanchor": "left", "y": next_row + 0.7, "showarrow": False}
            headings.append({"text": f"<b>{title} ({len(members)})</b>", **place})
            rows[members] = next_row + 2 + np.arange(len(members))
            next_row += len(members) + 2
    return rows, headings, next_row


def _layout(cohort: Cohort, labels: dict[int, str], total: int, title: str, threshold: float) -> dict[str, Any]:
    line = {"type": "line", "x0": threshold, "x1": threshold, "yref": "paper", "y0": 0, "y1": 1}
    return {
        "height": 110 + total * (_ROW_PIXELS if total > 42 else 14 if total > 24 else 22),
        "note": cohort.study.provenance,
        "xaxis": axis(title, range=[-3, 103], dtick=25, side="top"),
        "yaxis": named_rows([labels.get(row, "") for row in range(total)], 24, tickfont={"size": 11}, showgrid=False),
        "shapes": [{**line, "line": {"color": GREY, "width": 2, "dash": "dash"}}],
        "legend": {**theme.LEGEND, "y": 0, "yanchor": "top"},
    }


def _dots(name: str, x: Any, y: Any, trees: Any, text: Any, **marker: Any) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": np.asarray(x).tolist(),
        "y": np.asarray(y).tolist(),
        "customdata": np.asarray(trees).tolist(),
        "text": list(text),
        "marker": marker,
        "hovertemplate": "<b>%{x:.4~g}</b> · %{text}<extra></extra>",
    }


def _step_labels(cohort: Cohort) -> list[str]:
    steps = cohort.study.steps.iloc[cohort.step_rows]
    notes = np.where(cohort.branches.against, " (rebuts: shown as 100 minus the credence)", "")
    places = ["" if cohort.study.is_flat else f", step {literal(step, 30)}" for step in steps["step"]]
    rows = zip(steps["tree"], places, notes, steps["claim"], strict=True)
    return [f"{literal(tree, 60)}{place}{note}<br>{literal(claim)}" for tree, place, note, claim in rows]


def tree_dots(evaluation: Evaluation) -> go.Figure:
    """The first trace is the steps of `evaluation` and the second the trees, each in the cohort's own order."""
    cohort, scores, rule = evaluation.cohort, evaluation.step_scores, Rule.of(evaluation.cohort)
    groups = np.select([cohort.is_false, cohort.is_true], [0, 1], 2)
    order = np.argsort(-evaluation.scores, kind="stable")
    others = "Truth unknown" if cohort.has_truth.any() else f"{cohort.study.noun.capitalize()}s"
    rows, headings, total = _grouped_rows(groups, order, ("False claims", "True claims", others))
    colours = [theme.OUTCOME_COLOURS[outcome] for outcome in evaluation.verdicts["outcome"]]
    of_step, trees = cohort.tree_of_step, np.arange(len(rows))
    part, whole = cohort.study.step_noun, "score" if cohort.study.is_flat else rule.tree_score
    traces = [
        _dots(part, scores, rows[of_step], of_step, _step_labels(cohort), color=GREY, size=6, opacity=0.55),
        _dots(whole, evaluation.scores, rows, trees, map(literal, cohort.trees), color=colours, size=10),
    ]
    traces[1]["marker"]["symbol"] = "diamond"
    if rule.takes_weakest_link:
        traces[1]["hoverinfo"], traces[1]["hovertemplate"] = "skip", None  # the step beneath it has the hover
    labels = dict(zip(rows.tolist(), cohort.trees, strict=True))
    layout = _layout(cohort, labels, total, scale_title(cohort.study.scale, "ensembled"), evaluation.setting.threshold)
    return figure(traces, annotations=headings, showlegend=not cohort.study.is_flat, **layout)


def step_dots(cohort: Cohort, threshold: float) -> go.Figure:
    """Every judgment in `cohort`, a row a step, with a line at `threshold`."""
    study, steps = cohort.study, cohort.study.steps.iloc[cohort.step_rows]
    expert = np.where(cohort.branches.against, 100 - steps["expert_credence"], steps["expert_credence"])
    means, known = group_means(cohort.step_of_judgment, cohort.credences), ~np.isnan(expert)
    flawed = step_truths(cohort)[1]
    doubted = "Known to be flawed" if flawed.any() else "The expert put these below 50"
    flawed = flawed if flawed.any() else expert < 50
    titles = (doubted, "The others" if flawed.any() else f"{study.step_noun.capitalize()}s")
    rows, headings, total = _grouped_rows(np.where(flawed, 0, 1), np.argsort(-means, kind="stable"), titles)

    # A crowded step shows evenly spaced order statistics.
    rank = np.arange(len(cohort.credences)) - cohort.step_starts[cohort.step_of_judgment]
    shown = rank % -(-cohort.judgments_per_step[cohort.step_of_judgment] // MOST_DOTS_A_STEP) == 0
    judged, of_step = study.judgments.iloc[cohort.judgment_rows[shown]], cohort.step_of_judgment[shown]
    said = np.array(
        [f"{literal(j, 60)}<br>{literal(e, 300)}" for j, e in zip(judged["judge"], judged["explanation"], strict=True)]
    )
    kinds, traces = judged["judge"].map(study.judges).to_numpy(), []
    for kind, colour in theme.KIND_COLOURS.items():
        if (own := kinds == kind).any():
            place = (cohort.credences[shown][own], rows[of_step[own]], cohort.tree_of_step[of_step[own]])
            traces.append(_dots(f"{kind} judge", *place, said[own].tolist(), color=colour, size=7, opacity=0.6))
    labels, trees = np.array(_step_labels(cohort), dtype=object), cohort.tree_of_step
    bar = {"symbol": "line-ns", "size": 10, "line": {"width": 3, "color": AMBER}}
    traces.append(_dots("mean", means, rows, trees, "mean on " + labels, **bar))
    stars = (expert[known], rows[known], trees[known], "expert on " + labels[known])
    if known.any():
        traces.append(_dots("expert", *stars, color=theme.EXPERT, size=8, symbol="star"))
    names = [f"{shorten(tree, 16)} · {step}" for tree, step in zip(steps["tree"], steps["step"], strict=True)]
    named = dict(zip(rows.tolist(), steps["tree"] if study.is_flat else names, strict=True))
    layout = _layout(cohort, named, total, scale_title(study.scale), threshold)
    layout["legend"] |= {"yref": "container", "y": 1}
    return figure(traces, annotations=headings, margin={"l": 10, "r": 14, "t": 80, "b": 10}, **layout)

"""Runs and collaborators as the tables that pages and reports show."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from voirdire.core.errors import CannotCompute
from voirdire.core.panels.aggregating import VOTE
from voirdire.core.panels.comparison import (
    final_method,
    paired_frame,
    require_complete,
    score_frame,
    slice_frame,
    stability_frame,
    was_asked_alone,
)
from voirdire.core.panels.confidence import confidence_frame
from voirdire.core.panels.runs import ALONE, DETECTIVE, Run
from voirdire.core.panels.scores import SCORES, failure_counts
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.words import decimal, difference, interval, percent, signed

_FAILURE_COLUMNS = {"failed": "Unusable", "server_failures": "Server failed", "not_asked": "Not asked"}


def _failure_columns(counts: Iterable[Mapping[str, Any]]) -> dict[str, list[int]]:
    """A column for each kind of failure that occurs among these `counts`."""
    rows = list(counts)
    columns = {label: [row.get(key, 0) for row in rows] for key, label in _FAILURE_COLUMNS.items()}
    return {label: column for label, column in columns.items() if any(column)}


def failures_table(run: Run) -> pd.DataFrame:
    """The failures of each of the `run`'s collaborators and methods, by kind."""
    columns = _failure_columns(map(failure_counts, run.answers.values()))
    return pd.DataFrame({"Method": [run.label(name) for name in run.answers], **columns})


def score_table(run: Run) -> pd.DataFrame:
    """Every score of the `run`'s methods with its interval, and their failures."""
    frame, table = score_frame(run), failures_table(run)
    for position, (key, (label, _)) in enumerate(SCORES.items(), 1):
        rows = frame.loc[frame["score"] == key, ["value", "low", "high"]].to_numpy()
        table.insert(position, label, [interval(*row) for row in rows])
    return table


def paired_table(run: Run, against: str) -> pd.DataFrame:
    """Each of the `run`'s methods minus the one called `against`, with the answers that it rescued and spoiled."""
    rows = []
    for name, scores in paired_frame(run, against).groupby("method", sort=False):
        ends = scores.set_index("score")[["value", "low", "high"]]
        leading = ends.loc[["question_accuracy", "f1_macro"]].itertuples()
        gaps = {SCORES[key][0]: difference(value, low, high, 3) for key, value, low, high in leading}
        changes = {"Rescued": int(scores["rescued"].iloc[0]), "Spoiled": int(scores["spoiled"].iloc[0])}
        rows.append({"Method": run.label(str(name)), **gaps, **changes})
    return pd.DataFrame(rows)


def slice_table(run: Run, column: str) -> pd.DataFrame:
    """Question accuracy for each value of a metadata `column` of the `run`, and what the detective gains there."""
    is_alone = was_asked_alone(run)
    shown = dict.fromkeys([*run.collaborators, VOTE, *[ALONE] * is_alone, final_method(run)])
    gain = "Gain from the opinions" if is_alone else "Gain over the vote"
    rows = [
        [
            value,
            row["questions"],
            *(decimal(row["accuracies"][name]) for name in shown),
            difference(*row[["value", "low", "high"]]),
        ]
        for value, row in slice_frame(run, column).iterrows()
    ]
    return pd.DataFrame(rows, columns=[column.capitalize(), "Questions", *map(run.label, shown), gain])


def confidence_table(run: Run) -> pd.DataFrame:
    """How well the confidence of each of the `run`'s models agrees with how often it is right."""
    require_complete(run)
    frame = confidence_frame(run.compared, [*run.collaborators, *run.zero_shot])
    if frame.empty:
        raise CannotCompute("No model states a confidence on a question whose answer is known.")
    return pd.DataFrame(
        {
            "Model": frame["member"].map(run.label),
            "Question accuracy": frame["accuracy"],
            "Mean confidence": frame["mean"],
            "Tells right from wrong": [interval(*row) for row in frame[["value", "low", "high"]].to_numpy()],
            "Confidence": frame["is_calibrated"].map({True: "calibrated on dev", False: "uncalibrated"}),
        }
    )


def stability_table(run: Run) -> pd.DataFrame:
    """Question accuracy as mean ± SD over the `run`'s repeats and shuffles, and the answers that changed in them."""
    rows: dict[str, dict[str, str]] = {}
    for one in stability_frame(run).itertuples():
        spread = f" ± {decimal(one.sd, 3)}" if one.passes > 1 else ""
        spread = " (deterministic)" if run.deterministic and one.kind == "repeats" else spread
        passes = f"{one.passes} {one.kind if one.passes > 1 else one.kind[:-1]}"
        share = percent(one.flipped / one.pairs if one.pairs else None)
        rows.setdefault(one.method, {"Method": run.label(one.method)}).update(
            {
                f"Question accuracy in {passes}": decimal(one.mean, 3) + spread,
                f"Changed in {one.kind}": f"{one.flipped:,} of {one.pairs:,} ({share})",
            }
        )
    return pd.DataFrame(rows.values())


def members_table(run: Run) -> pd.DataFrame:
    """The `run`'s collaborators and detectives: what each is, its rank, and its weight in the calibrated detective."""
    roles = {name: f"Collaborator {number}" for number, name in enumerate(run.collaborators, 1)}
    names = {**{name: name for name in roles}, **({DETECTIVE: run.detective} if run.detective else {}), **run.zero_shot}
    table = pd.DataFrame(
        {
            "Role": [roles.get(key, "Detective" if key == DETECTIVE else "Another detective") for key in names],
            "Name": list(names.values()),
            "What it is": [run.models.get(name, "zero-shot") for name in names.values()],
        }
    )
    if run.ranking:
        table["Rank on dev"] = [str(run.ranking.index(key) + 1) if key in roles else "" for key in names]
    if run.weights:
        table["Weight"] = [decimal(run.weights[key]) if key in run.weights else "" for key in names]
    return table


def _bounds(bounds: list[float] | None) -> str:
    return f"{signed(bounds[0])} to {signed(bounds[1])}" if bounds else ""


def _blank_or(score: float | None) -> str:
    return "" if score is None else decimal(score, 3)


def collaborators_table(collaborators: Iterable[Collaborator]) -> pd.DataFrame:
    """The `collaborators` with their scores on dev."""
    members, rows = list(collaborators), []
    for collaborator in members:
        report = collaborator.report
        before, after, baseline = (report.get(key, {}) for key in ("dev_before", "dev_after", "no_reading"))
        before = before if collaborator.adapter else {}
        rows.append(
            {
                "Collaborator": collaborator.name,
                "Model and settings": collaborator.describe(),
                "Dev questions": report.get("dev_questions", 0),
                "Before tuning": _blank_or(before.get("question_accuracy")),
                "Question accuracy": _blank_or(after.get("question_accuracy")),
                "Macro F1": _blank_or(after.get("f1_macro")),
                "No reading": _blank_or(baseline.get("question_accuracy")),
                "Gain over no reading": _bounds(report.get("gain_interval")),
                "Contexts cut": report.get("truncated", 0) + report.get("dev_truncated", 0),
            }
        )
    return pd.DataFrame(rows).assign(**_failure_columns(member.report.get("dev_after", {}) for member in members))

"""Tables that a page and a report both show."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from voirdire.core.panels.runs import Run
from voirdire.core.panels.scores import SCORES
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.trees.ranking import Estimate
from voirdire.core.trees.rule_comparison import RuleComparison


def rules_table(comparison: RuleComparison) -> pd.DataFrame:
    rows = [
        (row.step_rule, row.tree_rule, str(Estimate(row.auroc, row.low, row.high)), row.held_out_accuracy)
        for row in comparison.table.itertuples()
    ]
    rows.append(("the best inside each fold", "", "", comparison.best_inside_folds))
    return pd.DataFrame(rows, columns=["Step rule", "Tree rule", "AUROC (95% interval)", "Held-out accuracy"])


def members_table(run: Run) -> pd.DataFrame:
    rows = [(name, f"collaborator {rank}", run.models[name]) for rank, name in enumerate(run.collaborators, 1)]
    if run.detective:
        settings = run.settings["settings"]
        options = [name.replace("_", " ") for name in ("average_orders", "remove_letter_prior") if settings[name]]
        # An endpoint's detective is asked once, whatever these say.
        options = options if ":" not in run.detective else []
        rows.append((run.detective, "detective", ", ".join(["zero-shot", *options])))
    table = pd.DataFrame(rows, columns=["Member", "Role", "Model and settings"])
    return table.assign(Weight=list(run.weights.values())) if run.weights else table


def _interval(bounds: list[float] | None) -> str:
    return f"{bounds[0]:+.2f} to {bounds[1]:+.2f}" if bounds else ""


def collaborators_table(collaborators: Iterable[Collaborator]) -> pd.DataFrame:
    rows = []
    for collaborator in collaborators:
        before, after, baseline = (
            collaborator.report.get(key, {}) for key in ("dev_before", "dev_after", "no_reading")
        )
        rows.append(
            {
                "Collaborator": collaborator.name,
                "Model and settings": collaborator.describe(),
                "F1 before": before.get("f1_macro"),
                "Macro F1": after.get("f1_macro"),
                "Question accuracy": after.get("question_accuracy"),
                "No reading": baseline.get("question_accuracy"),
                "Gain over no reading": _interval(collaborator.report.get("gain_interval")),
                "Failed": after.get("failed", 0),
                "Contexts cut": collaborator.report.get("truncated", 0) + collaborator.report.get("dev_truncated", 0),
            }
        )
    return pd.DataFrame(rows)


def experiment_table(result: Mapping[str, Any]) -> pd.DataFrame:
    rows = [
        {
            "Condition": row["condition"],
            **{SCORES[key][0]: row[key] for key in ("f1_macro", "accuracy", "question_accuracy")},
            "F1 difference": _interval(row["f1_difference"]),
            "Failed": row["failed"],
        }
        for row in result["rows"]
    ]
    return pd.DataFrame(rows)

"""Tables that a page and a report both show."""

import pandas as pd

from voirdire.core.panels.runs import Run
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
        rows.append((run.detective, "detective", ", ".join(["zero-shot", *options])))
    table = pd.DataFrame(rows, columns=["Member", "Role", "Model and settings"])
    return table.assign(Weight=list(run.weights.values())) if run.weights else table

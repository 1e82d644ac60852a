"""The results on trees, worded for a page, a report or a terminal."""

import pandas as pd

from voirdire.core.trees.counts import Counts
from voirdire.core.trees.ranking import metric_intervals
from voirdire.core.words import decimal, difference, interval


def intervals(rows: pd.DataFrame, value: str = "value") -> list[str]:
    """The column `value` of the `rows`, with their low and high."""
    return list(map(interval, rows[value], rows["low"], rows["high"]))


def _shares(parts: pd.Series, wholes: pd.Series) -> list[str]:
    return [f"{part:,} of {whole:,}" for part, whole in zip(parts, wholes, strict=True)]


def metrics_table(counts: Counts, noun: str) -> pd.DataFrame:
    """Precision, recall and accuracy of `counts` of what is called `noun`, with intervals."""
    rows = metric_intervals(counts)
    columns = {"Metric": rows["metric"].str.capitalize(), "Value (95% interval)": intervals(rows)}
    return pd.DataFrame({**columns, f"{noun.capitalize()}s": _shares(rows["hits"], rows["total"])})


def conditions_table(conditions: pd.DataFrame, noun: str) -> pd.DataFrame:
    """From the `conditions` of `Conditions`, for what is called `noun`."""
    accuracies = conditions[["accuracy", "accuracy_low", "accuracy_high"]].to_numpy()
    columns = {
        "Condition": conditions["condition"],
        f"{noun.capitalize()}s": conditions["trees"],
        "Accuracy": [interval(*row) for row in accuracies],
        "False positives": conditions["false_positives"],
        "False negatives": conditions["false_negatives"],
    }
    return pd.DataFrame(columns)


def pairs_table(pairs: pd.DataFrame) -> pd.DataFrame:
    """From the `pairs` of `Conditions`."""
    accuracies = pairs[["accuracy_difference", "accuracy_low", "accuracy_high"]].to_numpy()
    columns = {
        "Condition": pairs["condition"],
        "Minus": pairs["against"],
        "Claims": pairs["trees"],
        "AUROC difference": list(map(difference, pairs["auroc_difference"], pairs["low"], pairs["high"])),
        "DeLong p": pairs["delong_p"].apply(decimal, digits=4),
        "Accuracy difference": [difference(*row) for row in accuracies],
        "Verdicts gained": pairs["gained"],
        "Verdicts lost": pairs["lost"],
        "McNemar p": pairs["mcnemar_p"].apply(decimal, digits=4),
    }
    return pd.DataFrame(columns)


def chains_table(judges: pd.DataFrame) -> pd.DataFrame:
    """From the `judges` of `Chains`."""
    columns = {
        "Judge": judges["judge"],
        "Step AUROC": intervals(judges, "step_auroc"),
        "First error located": _shares(judges["located"], judges["flawed"]),
        "Tree AUROC": judges["tree_auroc"].map(decimal),
    }
    return pd.DataFrame(columns)

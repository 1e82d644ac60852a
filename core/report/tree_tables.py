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


def depths_table(depths: pd.DataFrame, noun: str) -> pd.DataFrame:
    """From the `depths` that `compare_depths` gives for what is called `noun`."""
    columns = {
        "Depths": depths["deep"].astype(str) + " minus " + depths["shallow"].astype(str),
        f"{noun.capitalize()}s": depths["trees"],
        "AUROC difference": list(map(difference, depths["auroc_difference"], depths["low"], depths["high"])),
        "DeLong p": depths["delong_p"].apply(decimal, digits=4),
        "Verdicts gained": depths["gained"],
        "Verdicts lost": depths["lost"],
        "McNemar p": depths["mcnemar_p"].apply(decimal, digits=4),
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

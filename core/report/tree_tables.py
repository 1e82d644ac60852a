"""The results on trees, worded for a page, a report or a terminal."""

import pandas as pd

from voirdire.core.judgments.estimation import ShareEstimate
from voirdire.core.trees.counts import Counts, metric_label
from voirdire.core.trees.ranking import metric_intervals
from voirdire.core.trees.rule_comparison import RuleComparison
from voirdire.core.words import decimal, difference, interval, plain


def _table(rows: list[tuple[object, ...]], *columns: str) -> pd.DataFrame:
    return pd.DataFrame(rows, columns=list(columns))


def metrics_table(counts: Counts) -> pd.DataFrame:
    """Precision, recall and accuracy of `counts`, with intervals."""
    rows = metric_intervals(counts).itertuples()
    return _table(
        [(metric_label(r.metric), interval(r.value, r.low, r.high), f"{r.hits:,} of {r.total:,}") for r in rows],
        *("Metric", "Value (95% interval)", "Trees"),
    )


def depths_table(depths: pd.DataFrame) -> pd.DataFrame:
    """From the `depths` that `compare_depths` gives."""
    return _table(
        [
            (
                f"{row.deep} minus {row.shallow}",
                row.trees,
                difference(row.auroc_difference, row.low, row.high),
                decimal(row.delong_p, 4),
                row.gained,
                row.lost,
                decimal(row.mcnemar_p, 4),
            )
            for row in depths.itertuples()
        ],
        *("Depths", "Trees", "AUROC difference", "DeLong p", "Verdicts gained", "Verdicts lost", "McNemar p"),
    )


def rules_table(comparison: RuleComparison) -> pd.DataFrame:
    """A row for each rule in `comparison`, named with the percentile that both of its figures use."""
    return _table(
        [
            (
                row.step_rule if pd.isna(row.percentile) else f"{row.step_rule} {plain(row.percentile)}",
                row.tree_rule,
                interval(row.auroc, row.low, row.high),
                decimal(row.held_out_accuracy),
            )
            for row in comparison.table.itertuples()
        ],
        *("Step rule", "Tree rule", "AUROC (95% interval)", "Held-out accuracy"),
    )


def chains_table(judges: pd.DataFrame) -> pd.DataFrame:
    """From the `judges` that `chains_by_judge` gives."""
    return _table(
        [
            (r.judge, interval(r.step_auroc, r.low, r.high), f"{r.located:,} of {r.flawed:,}", decimal(r.tree_auroc))
            for r in judges.itertuples()
        ],
        *("Judge", "Step AUROC", "First error located", "Tree AUROC"),
    )


def share_table(estimate: ShareEstimate) -> pd.DataFrame:
    """The three answers in `estimate`."""
    rows = estimate.to_frame().rename(columns={"items": "trees"}).itertuples()
    return _table(
        [(row.method.capitalize(), interval(row.value, row.low, row.high), row.trees) for row in rows],
        *("From", "Share true", "Trees"),
    )

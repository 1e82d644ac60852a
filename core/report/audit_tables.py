"""An audit's numbers as tables of text, which the Judges page, the report and the command line share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd

from voirdire.core.judgments.audit import BEST_JUDGE, Audit
from voirdire.core.judgments.categories import by_variant
from voirdire.core.words import decimal, difference, interval, listing, percent, plain, signed, significant

Columns = Mapping[str, Callable[[Any], Any]]
_Sortable = tuple[pd.Series, Callable[[Any], Any]]  # what a column is sorted by, and what makes its cells

_LEAST_LEANING = 0.02
_FLIPS = {"": "Flips", "order": "Flips with order", "repeat": "Flips on repeat"}


def _table(frame: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """A column for each of `columns`, made from each row of `frame`. One that would be blank throughout is left out."""
    rows = list(frame.itertuples())
    cells = {name: [cell(row) for row in rows] for name, cell in columns.items()}
    return pd.DataFrame({name: made for name, made in cells.items() if not rows or any(text != "" for text in made)})


def _if_known(value: Any, worded: Callable[..., str], *more: Any) -> str:
    return "" if pd.isna(value) else worded(value, *more)


def score_heading(audit: Audit) -> str:
    """The name of the `audit`'s main column."""
    name = "Accuracy" if audit.reference == "truth" else "Agreement"
    return f"{name if audit.counts_hits else 'Rank correlation'} (95% interval)"


def _score(row: Any) -> str:
    return _if_known(row.value, interval, row.low, row.high)


def _gain(row: Any) -> str:
    return _if_known(row.difference, difference, row.difference_low, row.difference_high)


def _leaning(row: Any) -> str:
    return "" if pd.isna(row.bias) else f"{row.leans_to} ({signed(row.bias)})" if row.bias >= _LEAST_LEANING else "none"


def _share(board: pd.DataFrame, column: str) -> _Sortable:
    def cell(row: Any) -> str:
        part, total = getattr(row, column), getattr(row, f"{column}_of")
        return f"{percent(part / total)} ({part:,} of {total:,})" if pd.notna(total) and total else ""

    return board[column] / board[f"{column}_of"], cell


def _leaderboard(audit: Audit) -> dict[str, _Sortable]:
    """The columns that say something in this `audit`."""
    board, digits, kinds = audit.scored(audit.judges), audit.table.scale.digits, audit.table.variant_kinds

    def shown(label: str, column: str, worded: Callable[..., Any] = lambda cell: cell, *more: Any) -> dict[str, Any]:
        if column not in board:
            return {}
        return {label: (board[column], lambda row: _if_known(getattr(row, column), worded, *more))}

    columns = shown("Judge", "judge") | (shown("Kind", "kind") if board["kind"].nunique() > 1 else {})
    columns[score_heading(audit)] = (
        board["value"],
        lambda row: interval(row.value, row.low, row.high) * (row.checked > 0),
    )
    if (board["adjusted"] - board["value"]).abs().max() > 0.005 and not board["value"].is_monotonic_decreasing:
        columns |= shown("On equal items", "adjusted", decimal)
    columns |= shown("Ranking (AUROC)", "auroc", decimal) | shown("Error", "error", decimal, digits)
    columns |= {"Leans to": (board["bias"], _leaning)} if "leans_to" in board else shown("Bias", "bias", signed, digits)
    columns |= shown("Replies", "judged") | shown("No answer", "failed")
    columns |= shown("Lost", "lost") if board["lost"].any() else {}
    if audit.counts_hits:
        columns["Right in every variant" if "" in kinds else "Right in both orders"] = _share(board, "both_orders")
    for kind in ("order", "repeat") if kinds == {"order", "repeat"} else [min(kinds, default="")]:
        columns[_FLIPS[kind]] = _share(board, f"{kind}_flips" if len(kinds) > 1 and kind else "flips")
    tokens = (board["tokens"] / board["judged"]).where(board["tokens"] * board["judged"] > 0)
    return columns | {"Tokens a reply": (tokens, lambda row: _if_known(tokens[row.Index], plain, 0))}


def sort_keys(audit: Audit) -> dict[str, pd.Series]:
    """For each column of the `audit`'s `leaderboard_table`, the numbers or names that it is sorted by."""
    return {label: keys for label, (keys, _) in _leaderboard(audit).items()}


def leaderboard_table(audit: Audit, positions: Iterable[int] | None = None) -> pd.DataFrame:
    """The `audit`'s judges; with `positions`, only those, in that order. A column that says nothing is left out."""
    board = audit.scored(audit.judges if positions is None else audit.judges.loc[list(positions)])
    return _table(board, {label: cell for label, (_, cell) in _leaderboard(audit).items()})


def classes_table(audit: Audit, judges: Iterable[str]) -> pd.DataFrame:
    """A row for each category of the `audit` and each of the named `judges`."""
    rows = pd.DataFrame({"judge": list(judges)}).merge(audit.classes)
    columns: Columns = {
        "Category": lambda row: row.category,
        "Base rate": lambda row: decimal(row.base_rate),
        "Judge": lambda row: row.judge,
        "Category's recall": lambda row: f"{decimal(row.recall)} ({row.found:,} of {row.cases:,})",
        "Category's precision": lambda row: f"{decimal(row.precision)} ({row.found:,} of {row.said:,})",
    }
    return _table(rows.sort_values("category", key=lambda names: names.factorize()[0], kind="stable"), columns)


def variants_table(audit: Audit, judge: str) -> pd.DataFrame:
    """How the named `judge` of the `audit` did in each variant, and how often it gave each answer there."""
    scores, answers = by_variant(audit.scoring, audit.position(judge))
    columns = {"Variant": [name or "first" for name in scores.index], "Score": scores.map(decimal).array}
    if audit.table.shares_categories:
        columns |= {f"Said {answer}": counts.array for answer, counts in answers.items()}
    return pd.DataFrame(columns)


def aggregators_table(audit: Audit) -> pd.DataFrame:
    """Each aggregator of the `audit`, held out, and its difference from the best judge."""
    columns: Columns = {
        "Aggregator": lambda row: f"{row.label} ({row.judge})" if row.aggregator == BEST_JUDGE else row.label,
        score_heading(audit): _score,
        "Against the best judge": _gain,
        "What it does": lambda row: getattr(audit.methods.get(row.aggregator), "about", "It leads the leaderboard."),
    }
    return _table(audit.scored(audit.aggregators), columns)


def weights_table(audit: Audit) -> pd.DataFrame:
    """The judges' weights in the `audit`'s fitted weighting, the greatest first."""
    weights = audit.weights.sort_values(ascending=False)
    return pd.DataFrame({"Judge": weights.index, "Fitted weight": weights.map(signed).array})


def subpanels_table(audit: Audit, *, by_cost: bool = False) -> pd.DataFrame:
    """The `audit`'s best sub-panel of each size, or with `by_cost` within each budget."""
    columns: Columns = {
        "Judges": lambda row: row.size,
        f"Cost of one {audit.table.noun}": lambda row: _if_known(row.cost, significant, 3),
        "Sub-panel": lambda row: listing(row.judges),
        score_heading(audit): _score,
        "Against the whole vote": _gain,
        "As good": lambda row: (
            "the whole panel" if row.size == audit.panel_size else "yes" if row.as_good else "not shown"
        ),
    }
    audit.require_hits()
    return _table(audit.scored(audit.subpanels_by_cost if by_cost else audit.subpanels), columns)


def slices_table(audit: Audit) -> pd.DataFrame:
    """The vote and each judge of the `audit` on each slice."""
    columns: Columns = {
        "Slice": lambda row: row.slice or "empty",
        "Who": lambda row: row.who,
        "Items": lambda row: row.items,
        score_heading(audit): _score,
    }
    return _table(audit.scored(audit.slices[audit.slices["items"] > 0]), columns)


def worst_slices_table(audit: Audit) -> pd.DataFrame:
    """The slices of the `audit` that are worse than the rest, even allowing for the search."""
    columns: Columns = {
        "Slice": lambda row: f"{row.column}: {row.slice or 'empty'}",
        "Who": lambda row: row.who,
        "Items": lambda row: row.items,
        "There": lambda row: decimal(row.accuracy),
        "Elsewhere": lambda row: decimal(row.rest),
        "Corrected p": lambda row: "< 0.001" if row.p_value < 0.001 else significant(row.p_value),
    }
    audit.require_hits()
    return _table(audit.worst_slices, columns)


def alt_test_table(audit: Audit) -> pd.DataFrame:
    """Whether each model of the `audit` can replace a person."""
    columns: Columns = {
        "Model": lambda row: row.judge,
        "People beaten": lambda row: f"{row.won:,} of {row.people:,}",
        "Advantage": lambda row: _if_known(row.advantage, decimal),
        "Can replace a person": lambda row: "too few shared items" if not row.people else "yes" if row.passes else "no",
    }
    return _table(audit.alt_test, columns)


def alpha_table(alphas: pd.DataFrame) -> pd.DataFrame:
    """From `judges.alpha_by_depth`'s `alphas`."""
    columns: Columns = {
        "Depth": lambda row: row.depth,
        "Alpha": lambda row: row.note or decimal(row.alpha, 3),
        "Items": lambda row: row.trees,
    }
    return _table(alphas, columns)


def credences_table(statistics: pd.DataFrame) -> pd.DataFrame:
    """From `judges.judge_statistics`'s `statistics`."""
    columns: Columns = {
        "Judge": lambda row: row.judge,
        "Kind": lambda row: row.kind,
        "Judgments": lambda row: row.judgments,
        "Mean": lambda row: decimal(row.mean, 1),
        "Bias": lambda row: _if_known(row.bias, signed, 1),
        "Spread": lambda row: _if_known(row.spread, decimal, 1),
        "Brier": lambda row: _if_known(row.brier, decimal, 3),
        "Brier on conditional steps": lambda row: _if_known(row.conditional_brier, decimal, 3),
    }
    return _table(statistics, columns)


def disputed_table(steps: pd.DataFrame) -> pd.DataFrame:
    """From `judges.most_disputed`'s `steps`."""
    columns: Columns = {
        "Item": lambda row: row.tree,
        "Step": lambda row: row.step * (row.step != "root"),
        "Claim": lambda row: row.claim,
        "Judgments": lambda row: row.judgments,
        "Spread": lambda row: decimal(row.spread, 1),
        "Lowest": lambda row: plain(row.lowest, 1),
        "Median": lambda row: plain(row.median, 1),
        "Highest": lambda row: plain(row.highest, 1),
    }
    return _table(steps, columns)


_VERDICTS: Columns = {
    "Items": lambda row: row.trees,
    "Accepted": lambda row: row.accepted,
    "Precision": lambda row: _if_known(row.precision, decimal),
    "Accuracy": lambda row: _if_known(row.accuracy, decimal),
    "AUROC": lambda row: _if_known(row.auroc, decimal, 3),
}


def without_one_table(verdicts: pd.DataFrame) -> pd.DataFrame:
    """From `judges.without_each_judge`'s `verdicts`."""
    flips: Columns = {"Verdicts flipped": lambda row: len(row.flipped), "Which": lambda row: listing(row.flipped, 4)}
    return _table(verdicts, {"Left out": lambda row: row.left_out or "nobody", **_VERDICTS, **flips})


def panels_table(verdicts: pd.DataFrame) -> pd.DataFrame:
    """From `judges.people_and_models`'s `verdicts`."""
    return _table(verdicts, {"Panel": lambda row: row.panel, **_VERDICTS})

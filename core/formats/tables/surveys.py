"""A survey, which has a row for each rater and a column for each item, as a table with a row for each judgment."""

from dataclasses import replace

import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.columns import Columns, find_column, is_missing
from voirdire.core.formats.tables.credences import LARGEST_RATING
from voirdire.core.formats.tables.likert import rating_numbers
from voirdire.core.formats.tables.rated_columns import rated_columns
from voirdire.core.words import count, listing, shorten

RATER_NAMES = "name your_name full_name username email email_address prolific_id prolific_pid response_id id"
_TRUTH_ROWS = ("truth", "gold", "ground truth", "answer key")
_SUMMARY_ROWS = ("average", "mean", "median", "total", "sum", "sd", "std", "stdev")


def without_summary_rows(table: Table, names: pd.Series) -> Table:
    """`table` without the rows at its foot whose `names` show that they sum up the others."""
    is_summary = names.str.lower().str.rstrip(":").isin(_SUMMARY_ROWS)[::-1].cummin()[::-1].astype(bool)
    if not is_summary.any() or is_summary.all():
        return table
    left_out = f"Rows that sum up the others were left out: {listing(names[is_summary])}."
    return replace(table, cells=table.cells[~is_summary]).noting(left_out)


def item_columns(columns: Columns, options: ImportOptions) -> list[str]:
    """The `columns` of a survey that are items, unless the `options` name them."""
    table = columns.table
    if options.item_columns:
        return [find_column(table, name) for name in options.item_columns]
    return item_columns_of(table, [name for name in table.cells if name != columns.of_role.get("judge")])


def item_columns_of(table: Table, names: list[str]) -> list[str]:
    """Those of the columns `names` of `table` that hold answers to a survey's items."""
    found = rated_columns(table, names, pd.Series(dtype="str"), "item_columns")
    # Among ratings of 1 to 5, a column of large numbers is an age or the like.
    large = [name for name in found if rating_numbers(table.cells[name]).median() > LARGEST_RATING]
    is_small = [rating_numbers(table.cells[name]).median() <= LARGEST_RATING for name in found]
    return [name for name in found if name not in large] if sum(is_small) >= 3 * len(large) else found


def survey_as_long(columns: Columns, options: ImportOptions) -> tuple[Table, str]:
    """The long table, and a sentence on how the survey's `columns` were taken under the user's `options`."""
    columns = columns.assign("tree", None).guess("judge", RATER_NAMES)
    columns = replace(columns, table=without_summary_rows(columns.table, columns.text("judge")))
    table, items = columns.table, item_columns(columns, options)
    if not items:
        raise NeedsDecision(
            f"{table.name} has no column of ratings. It has: {listing(table.cells, 20)}.", "item_columns"
        )
    raters = columns.text("judge")
    raters = raters.mask(raters == "", "Rater in row " + raters.index.astype("str").to_series(index=raters.index))
    is_truth = raters.str.lower().isin(_TRUTH_ROWS)
    answers = table.filled(items)
    truths = answers[answers.index.isin(raters.index[is_truth])].groupby("column")["cell"].first()
    answers = answers[answers.index.isin(raters.index[~is_truth])]
    wordings = {name: table.labels.get(name) or name for name in items}
    cells = pd.DataFrame(
        {
            "tree": answers["column"].array,
            "claim": answers["column"].map(wordings).array,
            "judge": raters[answers.index].array,
            "rating": answers["cell"].array,
        },
        dtype="str",
    )
    if len(truths):
        cells["truth"] = cells["tree"].map(truths).fillna("").astype("str")
    places = pd.Series([f"row {row}, column “{name}”" for row, name in answers["column"].items()])
    unused = [
        n
        for n in table.cells
        if n not in {*items, columns.of_role.get("judge")} and not is_missing(table.cells[n]).all()
    ]
    long = Table(table.name, cells, table.warnings, places=places).noting(
        f"Columns that were not used: {listing(unused)}." if unused else "",
    )
    named = f", named in “{columns.of_role['judge']}”" if "judge" in columns else ""
    found = count(len(items), "column is an item", "columns are items")
    return long, f"Each row is a judge{named}, and {found}: {listing((f'“{shorten(n, 50)}”' for n in items), 4)}."

"""A survey, which has a row for each rater and a column for each item, as a table with a row for each judgment."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.columns import Columns, is_missing
from voirdire.core.formats.tables.profile import SUMMARIES
from voirdire.core.words import count, listing, shorten

_TRUTH_ROWS = ("truth", "gold", "ground truth", "answer key")


def without_summary_rows(table: Table, names: pd.Series) -> Table:
    """`table` without the rows at its foot whose `names` show that they sum up the others."""
    is_summary = names.str.lower().str.rstrip(":").isin(SUMMARIES)[::-1].cummin()[::-1].astype(bool)
    if not is_summary.any() or is_summary.all():
        return table
    left_out = f"Rows that sum up the others were left out: {listing(names[is_summary])}."
    return replace(table, cells=table.cells[~is_summary]).noting(left_out)


def survey_as_long(columns: Columns, items: Sequence[str]) -> tuple[Columns, str]:
    """The long table of the survey with these `columns` and `items`, and a sentence on how it was taken."""
    table = columns.table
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
    roles = {"credence" if name == "rating" else name: name for name in cells}
    return Columns(
        long, roles
    ), f"Each row is a judge{named}, and {found}: {listing((f'“{shorten(n, 50)}”' for n in items), 12)}."

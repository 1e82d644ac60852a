"""What a table says of a sample: each item's chance of being drawn, or the truths on a sheet that comes back."""

import pandas as pd

from voirdire.core.formats.contents import Reading
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.tables.account import uses_of
from voirdire.core.formats.tables.cells import agreed, given
from voirdire.core.formats.tables.columns import Columns, is_missing
from voirdire.core.formats.tables.layouts import Layout
from voirdire.core.formats.tables.roles import chances_in
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.studies.about import About, Sample
from voirdire.core.studies.study import Study
from voirdire.core.words import count


def read_sample(columns: Columns, options: ImportOptions) -> Sample:
    """Where every item has a chance, those that were drawn are the ones with a truth."""
    cells, items = columns.text("chance"), columns.text("tree")
    values = chances_in(cells)
    columns.refuse(values.isna() & ~is_missing(cells), "chance", "is no chance, which lies above 0 and at most at 1")
    chances = agreed(columns, "chance", values, items, "item", options)
    is_checked = (~is_missing(columns.text("truth"))).groupby(items, sort=False).any()
    return Sample(chances[is_checked if chances.notna().all() else chances.notna()].to_dict())


def read_sheet(columns: Columns, name: str, options: ImportOptions) -> Reading:
    """The truths on a sample's sheet, as they were typed. Only the study that it is added to knows their scale."""
    columns.require("tree", "truth")
    columns.refuse(columns.text("tree") == "", "tree", "is blank, but every row needs an item")
    labels = agreed(columns, "truth", given(columns, "truth"), columns.text("tree"), "item", options).dropna()
    named = columns.guess("criterion", "criterion")
    names = named.text("criterion")
    named.refuse((names != "") & (names != names.iat[0]), "criterion", "is not the first row's, and a sheet has one")
    criterion = Criterion(names.iat[0], Categories(tuple(labels.unique())))
    truths = pd.DataFrame(
        {"tree": labels.index, "choice": labels.array, "criterion": criterion.name, "source": "people"}
    )
    items = pd.DataFrame({"tree": columns.text("tree").unique()})
    if labels.empty:
        columns.table.warnings.append("The sheet's truth column is empty. Fill it in, and save the file.")
    about = About(warnings=columns.table.warnings, criteria=(criterion,))
    return Reading(
        Study(name, items, pd.DataFrame(), pd.DataFrame(), {}, about, truths=truths),
        f"This is a sample's sheet, with {count(len(labels), 'truth')} by people.",
        columns.of_role,
        uses=uses_of(columns, Layout("unjudged"), (), pd.DataFrame(columns=["column", "failure"])),
    )

"""A tree's truth: true or false, a category, or a rating."""

import pandas as pd

from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.tables.columns import Columns, booleans, is_missing, is_yes_or_no, numbers
from voirdire.core.formats.tables.measures import Measured, category_key, with_categories, without_missing
from voirdire.core.words import listing


def read_truths(columns: Columns, ratings: Measured, options: ImportOptions) -> tuple[str, pd.Series, Measured]:
    """The field of `Study.trees` that takes the truth, its value in each row, and `ratings` with any new category.

    The `options` may name values that mean that the truth is unknown.
    """
    cells = without_missing(columns.text("truth"), options)
    is_binary = is_yes_or_no(cells) or is_missing(cells).all()
    if ratings.measure == "choice":
        return "category", *_categories(columns, cells, ratings)
    if ratings.measure == "ordinal" and not is_binary:
        low, high = sorted(map(int, ratings.scale))
        levels = ratings.categories or [str(level) for level in range(low, high + 1)]
        values = _spelt_as(cells, levels)
        complaint = f"is neither true nor false, nor one of the ratings {listing(levels, 12)}"
        columns.refuse(values.isna() & ~is_missing(cells), "truth", complaint)
        return "category", values, ratings
    values = booleans(cells)
    columns.refuse(values.isna() & ~is_missing(cells), "truth", "reads as neither true nor false")
    return "truth", values, ratings


def _spelt_as(cells: pd.Series, categories: list[str]) -> pd.Series:
    by_key = {category_key(name): name for name in categories}
    spelt = {text: text if text in categories else by_key.get(category_key(text)) for text in cells.unique()}
    return cells.map(spelt).astype("str")


def _categories(columns: Columns, cells: pd.Series, choices: Measured) -> tuple[pd.Series, Measured]:
    values, chosen = _spelt_as(cells, choices.categories), pd.Series(choices.categories, dtype="str")
    if is_yes_or_no(cells) and is_yes_or_no(chosen) and booleans(chosen).is_unique:
        # The judges may say pass and fail where the truth says 1 and 0.
        values = booleans(cells).map(dict(zip(booleans(chosen), chosen, strict=True))).astype("str")
    unchosen = values.isna() & ~is_missing(cells)
    if len(chosen) and values.isna().all():
        are_alike = numbers(chosen).notna().all() == numbers(cells[unchosen]).notna().all() and len(chosen) == 1
        complaint = f"is none of the judges' choices ({listing(choices.categories)}), nor is any other truth"
        columns.refuse(unchosen & (not are_alike), "truth", complaint, "map")
    others = list({category_key(text): text for text in cells[unchosen].unique()}.values())
    if others and len(chosen):
        columns.table.warnings.append(
            f"No judge ever chose {listing(f'“{name}”' for name in others)}, though it is a truth."
        )
    return values.fillna(_spelt_as(cells, others)), with_categories(choices, [*choices.categories, *others])

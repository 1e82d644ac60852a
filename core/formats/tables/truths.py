"""A tree's truth: true or false, a category, or a rating."""

import pandas as pd

from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.tables.columns import Columns, booleans, is_missing, is_yes_or_no, numbers
from voirdire.core.formats.tables.measures import Measured, among, without_missing
from voirdire.core.judgments.scales import Scale
from voirdire.core.judgments.scales.categories import Categories, category_key
from voirdire.core.words import listing


def read_truths(columns: Columns, ratings: Measured, options: ImportOptions) -> tuple[str, pd.Series, Measured]:
    """The field of `Study.trees` that takes the truth, its value in each row, and `ratings` with any new category.

    The `options` may name values that mean that the truth is unknown.
    """
    cells = without_missing(columns.text("truth"), options)
    is_binary = is_yes_or_no(cells) or is_missing(cells).all()
    if not ratings.scale.is_ordered:
        return "category", *_categories(columns, cells, ratings)
    if not (ratings.scale.has_threshold or is_binary):
        values = _spelt_as(cells, ratings.scale)
        complaint = f"is neither true nor false, nor one of the ratings {listing(ratings.scale.categories, 12)}"
        columns.refuse(values.isna() & ~is_missing(cells), "truth", complaint)
        return "category", values, ratings
    values = booleans(cells)
    columns.refuse(values.isna() & ~is_missing(cells), "truth", "reads as neither true nor false")
    return "truth", values, ratings


def _spelt_as(cells: pd.Series, scale: Scale) -> pd.Series:
    values = {text: scale.read(text) for text in cells.unique()}
    return cells.map({text: scale.words(value) for text, value in values.items() if value is not None}).astype("str")


def _categories(columns: Columns, cells: pd.Series, choices: Measured) -> tuple[pd.Series, Measured]:
    values, chosen = _spelt_as(cells, choices.scale), pd.Series(choices.scale.labels, dtype="str")
    if is_yes_or_no(cells) and is_yes_or_no(chosen) and booleans(chosen).is_unique:
        # The judges may say pass and fail where the truth says 1 and 0.
        values = booleans(cells).map(dict(zip(booleans(chosen), chosen, strict=True))).astype("str")
    unchosen = values.isna() & ~is_missing(cells)
    if len(chosen) and values.isna().all():
        are_alike = numbers(chosen).notna().all() == numbers(cells[unchosen]).notna().all() and len(chosen) == 1
        complaint = f"is none of the judges' choices ({listing(chosen)}), nor is any other truth"
        columns.refuse(unchosen & (not are_alike), "truth", complaint, "map")
    others = list({category_key(text): text for text in cells[unchosen].unique()}.values())
    if others and len(chosen):
        columns.table.warnings.append(
            f"No judge ever chose {listing(f'“{name}”' for name in others)}, though it is a truth."
        )
    return values.fillna(_spelt_as(cells, Categories(tuple(others)))), among([*chosen, *others], choices.cells)

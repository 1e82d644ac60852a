"""From the cells of many rows to one value for each tree, step or judge."""

import re
from dataclasses import replace

import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.tables.columns import Columns
from voirdire.core.frames import is_among
from voirdire.core.words import count, listing


def given(columns: Columns, role: str) -> pd.Series:
    """The cells of `role` among the `columns`, missing where they are blank."""
    return columns.text(role).mask(columns.text(role) == "")


def agreed(
    columns: Columns, role: str, values: pd.Series, groups: pd.Series, noun: str, options: ImportOptions
) -> pd.Series:
    """The one of the `values` of `role` for each of the `groups`, in order of first appearance.

    A blank cell agrees with anything. `noun` is what a group is, and the `options` say how to settle a conflict.
    """
    grouped = values.groupby(groups, sort=False)
    differs = (values != grouped.transform("first")).fillna(False).astype(bool) & values.notna()
    if not differs.any():
        return grouped.first()
    remedy = options.decisions.get("conflicts")
    if remedy is None:
        earlier = values[groups == groups[differs.idxmax()]].first_valid_index()
        said = columns.table.cells.at[earlier, columns.of_role[role]][:60]
        complaint = f"conflicts with “{said}” in {columns.table.row_name(earlier)}, for the same {noun}"
        columns.refuse(differs, role, complaint, "conflicts")
    done = "the first was kept" if remedy == "first" else "it was left blank"
    columns.table.warnings.append(f"{count(groups[differs].nunique(), noun)} had a conflicting {role}; {done}.")
    return grouped.first().mask(differs.groupby(groups, sort=False).any() & (remedy == "blank"))


def without_decimals(names: pd.Series) -> pd.Series:
    """`names` as they were before a data frame turned 1 into 1.0."""
    return names.str.replace(r"^([0-9]+)[.,]0+$", r"\1", regex=True)


def _alike_but_for_form(names: pd.Series) -> pd.Series:
    """Such as Ann and ann, 1 and a full-width 1, or a name with and without Markdown's stars."""
    return names[names.str.normalize("NFKC").str.lower().str.strip("*`").duplicated(keep=False)]


def with_settled_names(columns: Columns, options: ImportOptions) -> Columns:
    """`columns` in which items, judges and the like whose names look alike are one or two, as the `options` say."""
    table, changes, sense = columns.table, {}, options.decisions.get("look_alikes")
    for role in [role for role in ("tree", "judge", "step", "variant", "criterion") if role in columns]:
        names = columns.text(role).drop_duplicates()
        # macOS writes an accent as a character of its own, which nobody can see.
        if (composed := names.str.normalize("NFC")).duplicated().any():
            changes[columns.of_role[role]] = columns.text(role).map(dict(zip(names, composed, strict=True)))
        is_twin = ((whole := without_decimals(names)) != names) & is_among(whole, names)
        # In an outline, step 1.0 may stand beside 1 and 1.1.
        if is_twin.any() and sense is None and not (role == "step" and names.str.fullmatch(r"[0-9]+\.[1-9].*").any()):
            twin = names[is_twin].iloc[0]
            message = f"{columns.place(is_twin.idxmax(), role)} looks like the {role} “{re.split('[.,]', twin)[0]}”."
            raise NeedsDecision(message, "look_alikes")
        if sense == "same":
            likeness = without_decimals(composed).str.lower().str.replace(r"^0+([0-9]+)$", r"\1", regex=True)
            shortest = names[names.str.len().sort_values(kind="stable").index].groupby(likeness).first()
            changes[columns.of_role[role]] = columns.text(role).map(dict(zip(names, shortest[likeness], strict=True)))
        elif role != "step" and len(twins := _alike_but_for_form(composed.drop_duplicates())):
            table.warnings.append(f"Names that differ only in case or form were kept apart: {listing(twins)}.")
        if len(rounded := names[names.str.fullmatch(r"[0-9][.,][0-9]+E\+[0-9]{2}")]):
            table.warnings.append(
                f"A spreadsheet seems to have rounded long {role} ids, and may have merged some: {listing(rounded, 3)}."
            )
    return replace(columns, table=replace(table, cells=table.cells.assign(**changes))) if changes else columns

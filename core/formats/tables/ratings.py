"""The judgments in a table: a row for each, with no repeat, and the kinds of their judges."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from voirdire.core.errors import NeedsDecision
from voirdire.core.formats.options import EVERY_JUDGE, ImportOptions
from voirdire.core.formats.table import header_key, last_part
from voirdire.core.formats.tables.cells import agreed
from voirdire.core.formats.tables.columns import Columns, numbers
from voirdire.core.formats.tables.layouts import Layout
from voirdire.core.formats.tables.measures import Measured
from voirdire.core.formats.tables.roles import A_MODELS_NAME, VARIANT_HEADERS
from voirdire.core.studies.schema import JUDGE_KINDS, JUDGMENT_KEY
from voirdire.core.words import count, listing

_KIND_WORDS = {"human": "person", "people": "person", "llm": "model", "ai": "model", "synthetic": "simulated"}


def rating_cells(columns: Columns, layout: Layout, step_of_row: pd.Series) -> pd.DataFrame:
    """A row for each place in the `columns`' table where this `layout` has a rating, as `credences` describes.

    `step_of_row` gives each its `step_row`.
    """
    if layout.kind == "long":
        column = columns.of_role.get("credence") or columns.of_role["choice"]
        judge = columns.text("judge") if "judge" in columns else column
        cells = pd.DataFrame({"column": column, "cell": columns.table.cells[column], "judge": judge})
    else:
        cells = columns.table.filled(list(layout.judges))
        cells["judge"] = cells["column"].map(layout.judges).astype("str")
    cells["step_row"] = step_of_row[cells.index].array
    cells["variant"] = columns.text("variant")[cells.index].array
    return cells.assign(criterion="").reset_index(names="row")


def read_ratings(
    columns: Columns, layout: Layout, cells: pd.DataFrame, ratings: Measured, options: ImportOptions
) -> pd.DataFrame:
    """Rows for `Study.judgments`, from the `cells` that `rating_cells` gave and their values in `ratings`."""
    table, field = columns.table, ratings.scale.column
    rows = cells.drop(columns="cell").assign(**{field: ratings.cells, "failure": ""})
    if layout.kind == "long":
        for role in [role for role in ("explanation", "contamination_note", "failure") if role in columns]:
            rows[role] = columns.text(role).array
        for role in [role for role in ("contaminated", "forced_choice") if role in columns]:
            rows[role] = columns.yes_or_no(role).array
        if "tokens" in columns:
            rows["tokens"] = numbers(columns.text("tokens")).round().astype("Int64").array
    for column, explanation in layout.explanations.items():
        own = rows["column"] == column
        rows.loc[own, "explanation"] = table.cells[explanation][rows["row"][own]].array
    has_value = rows[field] != "" if field == "choice" else rows[field].notna()
    rows["failure"] = rows["failure"].mask(has_value, "")
    if layout.kind == "long":
        nameless = (has_value & (rows["judge"] == "")).set_axis(table.cells.index)
        columns.refuse(nameless, "judge", f"is blank, but the row has a {field}")
    is_kept = (has_value | (rows["failure"] != "")) & (rows["judge"] != "")
    if blanks := int((~is_kept & (rows["judge"] != "")).sum()):
        table.warnings.append(f"{count(blanks, f'blank {field}')} skipped; what they were about stays.")
    return _without_repeats(columns, rows[is_kept], field, options)


def _without_repeats(columns: Columns, rows: pd.DataFrame, field: str, options: ImportOptions) -> pd.DataFrame:
    table, repeated = columns.table, rows[rows.duplicated(JUDGMENT_KEY)]
    if repeated.empty:
        return rows
    remedy = options.decisions.get("duplicates")
    if remedy is None or (remedy == "mean" and field == "choice"):
        second = repeated.iloc[0]
        earlier = rows["row"][(rows[JUDGMENT_KEY] == second[JUDGMENT_KEY]).all(axis=1)].iloc[0]
        keys = rows[JUDGMENT_KEY]
        telling = [
            n
            for n in columns.unused[:20]
            if not keys.assign(other=table.cells[n][rows["row"]].array).duplicated().any()
        ]
        advice = "For different steps, add a step column, and for orders or repeats, a variant column."
        if telling:
            advice = f"They differ in {listing(telling)}: if that is the step or the variant, map it."
        raise NeedsDecision(
            f"{table.place(second['row'], second['column'])} is a second judgment by “{second['judge']}” on the item "
            f"of {table.row_name(earlier)} ({count(len(repeated), 'such duplicate')}). {advice}"
            f"{' Choices have no mean.' if remedy else ''}",
            "duplicates",
        )
    if remedy == "variants":
        table.warnings.append(f"{count(len(repeated), 'duplicate judgment')} kept as repeats.")
        repeat = "repeat " + (rows.groupby(JUDGMENT_KEY).cumcount() + 1).astype("str")
        return rows.assign(variant=(rows["variant"] + " " + repeat).str.strip())
    table.warnings.append(f"{count(len(repeated), 'duplicate judgment')} settled by taking the {remedy}.")
    if remedy == "mean":
        rows = rows.assign(credence=rows.groupby(JUDGMENT_KEY)["credence"].transform("mean"))
        rows = rows.assign(failure=rows["failure"].mask(rows["credence"].notna(), ""))
    return rows.drop_duplicates(JUDGMENT_KEY, keep="last" if remedy == "last" else "first")


def judge_kinds(columns: Columns, layout: Layout, judges: list[str], options: ImportOptions) -> dict[str, str]:
    """The kind of each of the `judges`: by the `options`, else by its column among the `columns`, else person.

    A wide `layout` has no column for kinds, so there a name such as gpt-4 makes a model.
    """
    table, stated = columns.table, dict(options.judge_kinds)
    default = stated.pop(EVERY_JUDGE, None)
    if unknown := set(stated) - set(judges):
        raise NeedsDecision(f"{table.name} has no judge “{min(unknown)}”. It has: {listing(judges)}.", "judge_kinds")
    in_file = {}
    if layout.kind == "long" and "judge_kind" in columns:
        kinds = columns.text("judge_kind").str.lower().replace(_KIND_WORDS)
        columns.refuse(~kinds.isin(("", *JUDGE_KINDS)), "judge_kind", f"is not one of {listing(JUDGE_KINDS)}")
        of_judge = agreed(columns, "judge_kind", kinds.mask(kinds == ""), columns.text("judge"), "judge", options)
        in_file = of_judge.dropna().to_dict()
    found = {judge: stated.get(judge) or default or in_file.get(judge, "") for judge in judges}
    if suspects := [judge for judge, kind in found.items() if not kind and A_MODELS_NAME.search(judge)]:
        if layout.kind == "wide":
            found |= dict.fromkeys(suspects, "model")
            table.warnings.append(f"By their names, these judges were taken for models: {listing(suspects)}.")
        else:
            table.warnings.append(f"These judges were taken for people, since no kind is given: {listing(suspects)}.")
    return {judge: kind or "person" for judge, kind in found.items()}


def variant_kinds(columns: Columns, variants: Iterable[str], options: ImportOptions) -> dict[str, Any]:
    """Whether each of the `variants` is an order or a repeat: by the `options`, a column of its own, or the header."""
    kinds = columns.text("variant_kind").str.lower()
    columns.refuse(~kinds.isin(("", *VARIANT_HEADERS)), "variant_kind", "is neither order nor repeat")
    in_file = kinds[kinds != ""].groupby(columns.text("variant")).first()
    header = header_key(last_part(columns.of_role.get("variant", "")))
    by_header = next((kind for kind, headers in VARIANT_HEADERS.items() if header in headers.split()), "")
    usual = by_header if "variant" in columns else "repeat"  # made from duplicates
    found = {name: options.decisions.get("variants") or in_file.get(name, usual) for name in variants if name}
    if len(found) > 1 and not any(found.values()) and "study_scale" not in columns:
        columns.table.warnings.append(
            f"Nothing says whether the variants ({listing(found, 4)}) are orders or repeats. To say so, set the option "
            "“variants”, or add a variant_kind column."
        )
    return {name: kind for name, kind in found.items() if kind}

"""A table of judgments, long or wide, as a study."""

from dataclasses import replace

import numpy as np
import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.columns import Aliases, Columns, find_column, is_missing, known_headers, numbers
from voirdire.core.formats.credences import read_credences, scale_of
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.source import MOST_LEVELS, MOST_ROWS, Source, require_at_most
from voirdire.core.formats.table import Table, read_table
from voirdire.core.trees.structure import levels
from voirdire.core.trees.study import JUDGE_KINDS, STEP_KEY, About, Study
from voirdire.core.words import count, listing

ROLES: Aliases = {
    "tree": "tree_id item item_id task task_id argument argument_id",
    "judge": "judge_id worker worker_id annotator annotator_id rater rater_id participant participant_id",
    "credence": "score probability prob rating confidence",
    "truth": "label gold gold_label ground_truth true_label is_true",
    "step": "step_id node node_id",
    "depth": "",
    "parent": "parent_id parent_step",
    "claim": "statement claim_text",
    "evidence": "quotes quote",
    "rebuttal": "",
    "explanation": "comment comments rationale reason justification",
    "expert_credence": "",
    "judge_kind": "",
    "contaminated": "contamination",
    "forced_choice": "binary_choice",
    # The rest are what an export needs in order to come back whole.
    **dict.fromkeys(("rebuts", "rebuttal_known", "rebuttal_explanation", "expert_note", "contamination_note"), ""),
    **dict.fromkeys(("source_text", "source_link", "study_scale", "study_min_judgments"), ""),
    **dict.fromkeys(("study_origin", "study_credit"), ""),
}
USUAL_ROLES = list(ROLES)[: list(ROLES).index("rebuts")]
_STEP_TEXTS = ("parent", "claim", "evidence", "rebuttal", "rebuttal_explanation", "expert_note")
_KIND_WORDS = {"human": "person", "people": "person", "llm": "model", "ai": "model", "synthetic": "simulated"}


def judgment_table(source: Source | pd.DataFrame, options: ImportOptions) -> Table:
    return read_table(source, known_headers(ROLES, options.mapping), options.sheet)


def read_judgments(table: Table, name: str, options: ImportOptions) -> Study:
    table = replace(table, warnings=list(table.warnings))
    columns = Columns.recognise(table, ROLES, options.mapping)
    columns.require("tree")
    columns.refuse(columns.text("tree") == "", "tree", "is blank, but every row needs a tree")
    keys = _step_keys(columns)
    step_of_row = keys.groupby(STEP_KEY, sort=False).ngroup()
    judge_columns = _judge_columns(columns, options, step_of_row)
    stated_scale = options.scale or _first(columns, "study_scale")
    scale = scale_of(table, judge_columns or [columns.of_role["credence"]], stated_scale)

    if judge_columns:
        judgments, judges = _wide(table, judge_columns, step_of_row, scale, options)
    else:
        judgments, judges = _long(columns, step_of_row, scale, options)
    if ignored := [column for column in columns.unused if column not in judge_columns]:
        table.warnings.append(f"Columns that were not used: {listing(ignored)}.")
    if "truth" not in columns:
        table.warnings.append("There is no truth column, so verdicts can be shown but not scored.")
    if len(bare := columns.text("tree")[(table.cells != "").sum(axis=1) == 1]):
        table.warnings.append(f"Rows that hold only a name were read as unjudged trees: {listing(bare)}.")
    steps = _steps(columns, keys, step_of_row, scale, options)
    trees = _trees(columns, options)
    for noun, names in (("Trees", trees["tree"]), ("Judges", pd.Series(list(judges), dtype="str"))):
        if len(twins := names[names.str.lower().duplicated(keep=False)]):
            table.warnings.append(f"{noun} whose names differ only in case were kept apart: {listing(twins)}.")
    minimum = _first(columns, "study_min_judgments")
    about = About(
        origin=_first(columns, "study_origin"),
        credit=_first(columns, "study_credit"),
        min_judgments=max(1, int(minimum)) if minimum.isascii() and minimum.isdigit() else 1,
        warnings=table.warnings,
    )
    return Study(name, trees, steps, judgments, judges, about)


def _first(columns: Columns, role: str) -> str:
    given = columns.text(role)[columns.text(role) != ""] if role in columns else []
    return str(next(iter(given), ""))


def _step_keys(columns: Columns) -> pd.DataFrame:
    keys = pd.DataFrame({"tree": columns.text("tree"), "depth": 1, "step": columns.text("step").replace("", "root")})
    if (columns.text("depth") != "").any():
        depths = numbers(columns.text("depth"))
        columns.refuse(~depths.isin(range(MOST_LEVELS + 1)), "depth", f"is not a whole number from 0 to {MOST_LEVELS}")
        keys["depth"] = depths.astype("int64")
    elif keys.drop_duplicates()["tree"].duplicated().any():
        keys["depth"] = 2
    return keys


def _judge_columns(columns: Columns, options: ImportOptions, step_of_row: pd.Series) -> list[str]:
    """The judges of a wide table; none for a long one."""
    if options.judge_columns:
        return [find_column(columns.table, name) for name in options.judge_columns]
    if "judge" not in columns and "credence" not in columns:
        filled = {name: columns.table.cells[name][~is_missing(columns.table.cells[name])] for name in columns.unused}
        numeric = [name for name, cells in filled.items() if 2 * numbers(cells).count() >= max(1, len(cells))]
        if len(numeric) > 1 and step_of_row.duplicated().mean() < 0.5:
            if repeated := [name for name in numeric if " (column " in name]:
                raise VoirdireError(f"{columns.table.name} has two columns for one judge: {listing(repeated)}.")
            columns.table.warnings.append(f"Read as a wide table, with these judges: {listing(numeric, 20)}.")
            return numeric
    columns.require("judge", "credence")
    return []


def _wide(
    table: Table, names: list[str], step_of_row: pd.Series, scale: tuple[float, float], options: ImportOptions
) -> tuple[pd.DataFrame, dict[str, str]]:
    require_at_most(table.name, len(names) * len(step_of_row), 5 * MOST_ROWS, "cells")
    parts = [
        pd.DataFrame({"step_row": step_of_row, "judge": name, "credence": read_credences(table, name, scale, options)})
        for name in names
    ]
    return _settled(table, pd.concat(parts).sort_index(kind="stable"), None, options), dict.fromkeys(names, "person")


def _long(
    columns: Columns, step_of_row: pd.Series, scale: tuple[float, float], options: ImportOptions
) -> tuple[pd.DataFrame, dict[str, str]]:
    column, judge = columns.of_role["credence"], columns.text("judge")
    credence = read_credences(columns.table, column, scale, options)
    columns.refuse((judge == "") & credence.notna(), "judge", "is blank, but the row has a credence")
    rows = pd.DataFrame({"step_row": step_of_row, "judge": judge, "credence": credence})
    for role in ("explanation", "contamination_note", "contaminated", "forced_choice"):
        if role in columns:
            rows[role] = columns.yes_or_no(role) if role in ("contaminated", "forced_choice") else columns.text(role)
    judgments = _settled(columns.table, rows[judge != ""], column, options)

    kinds = columns.text("judge_kind").str.lower().replace(_KIND_WORDS)
    columns.refuse(~kinds.isin(("", *JUDGE_KINDS)), "judge_kind", f"is not one of {listing(JUDGE_KINDS)}")
    kind_of = _agreed(columns, "judge_kind", kinds.mask(kinds == ""), judge, "judge", options).fillna("person")
    return judgments, {name: kind_of[name] for name in judgments["judge"].unique()}


def _settled(table: Table, rows: pd.DataFrame, column: str | None, options: ImportOptions) -> pd.DataFrame:
    """Without blank credences, and with one judgment for each judge and step."""
    if blanks := int(rows["credence"].isna().sum()):
        table.warnings.append(f"{count(blanks, 'blank credence')} skipped; their steps stay.")
    rows, pair = rows[rows["credence"].notna()], ["step_row", "judge"]
    repeated = rows[rows.duplicated(pair)]
    if repeated.empty:
        return rows
    remedy = options.decisions.get("duplicates")
    if remedy is None:
        step, judge = repeated.iloc[0][pair]
        earlier = rows.index[(rows["step_row"] == step) & (rows["judge"] == judge)][0]
        raise NeedsDecision(
            f"{table.place(repeated.index[0], column or judge)} is a second judgment by “{judge}” on the step of "
            f"row {earlier} ({count(len(repeated), 'such duplicate')}). For different steps, add a step column.",
            "duplicates",
        )
    table.warnings.append(f"{count(len(repeated), 'duplicate judgment')} settled by taking the {remedy}.")
    if remedy == "mean":
        rows = rows.assign(credence=rows.groupby(pair)["credence"].transform("mean").to_numpy())
    return rows.drop_duplicates(pair, keep="last" if remedy == "last" else "first")


def _agreed(
    columns: Columns, role: str, values: pd.Series, groups: pd.Series, noun: str, options: ImportOptions
) -> pd.Series:
    """The one value of each group, in order of first appearance. A blank cell agrees with anything."""
    grouped = values.groupby(groups, sort=False)
    differs = (values != grouped.transform("first")).fillna(False).astype(bool) & values.notna()
    if not differs.any():
        return grouped.first()
    remedy = options.decisions.get("conflicts")
    if remedy is None:
        earlier = values[groups == groups[differs.idxmax()]].first_valid_index()
        said = columns.table.cells.at[earlier, columns.of_role[role]][:60]
        columns.refuse(differs, role, f"conflicts with “{said}” in row {earlier}, for the same {noun}", "conflicts")
    done = "the first was kept" if remedy == "first" else "it was left blank"
    columns.table.warnings.append(f"{count(groups[differs].nunique(), noun)} had a conflicting {role}; {done}.")
    return grouped.first().mask(differs.groupby(groups, sort=False).any() & (remedy == "blank"))


def _cells(columns: Columns, role: str) -> pd.Series:
    return columns.text(role).mask(columns.text(role) == "")


def _trees(columns: Columns, options: ImportOptions) -> pd.DataFrame:
    tree = columns.text("tree")
    trees = pd.DataFrame({"tree": tree.unique()})
    for field, role in (("truth", "truth"), ("source", "source_text"), ("link", "source_link")):
        if role in columns:
            values = columns.yes_or_no(role) if role == "truth" else _cells(columns, role)
            trees[field] = _agreed(columns, role, values, tree, "tree", options).array
    return trees


def _steps(
    columns: Columns, keys: pd.DataFrame, step_of_row: pd.Series, scale: tuple[float, float], options: ImportOptions
) -> pd.DataFrame:
    steps = keys[~step_of_row.duplicated()].assign(parent="")
    values = {role: _cells(columns, role) for role in _STEP_TEXTS if role in columns}
    values |= {role: columns.yes_or_no(role) for role in ("rebuts", "rebuttal_known") if role in columns}
    if "expert_credence" in columns:
        values["expert_credence"] = read_credences(columns.table, columns.of_role["expert_credence"], scale, options)
    for role, cells in values.items():
        steps[role] = _agreed(columns, role, cells, step_of_row, "step", options).array
    if "rebuts" in columns:
        orphans = steps["rebuts"].fillna(False) & (steps["parent"].fillna("") == "")
        columns.refuse(orphans, "rebuts", "marks a step that has no parent to rebut")
    return _with_sound_parents(columns, steps.fillna({"parent": ""}), options) if "parent" in columns else steps


def _with_sound_parents(columns: Columns, steps: pd.DataFrame, options: ImportOptions) -> pd.DataFrame:
    wanted = pd.MultiIndex.from_frame(steps[["tree", "depth", "parent"]])
    parents = pd.MultiIndex.from_frame(steps[STEP_KEY]).get_indexer(wanted)
    missing = (parents < 0) & ~is_missing(steps["parent"])
    if not options.decisions.get("missing_parents"):
        columns.refuse(missing, "parent", "is not a step of the same tree and depth", "missing_parents")
    elif missing.any():
        columns.table.warnings.append(f"{count(int(missing.sum()), 'step')} with a missing parent now stand alone.")
    level = pd.Series(levels(parents), index=steps.index)
    columns.refuse(level < 0, "parent", "is circular: following the parents never reaches a root")
    columns.refuse(level > MOST_LEVELS, "parent", f"lies more than {MOST_LEVELS} levels deep, which is the limit")
    if not (columns.text("depth") != "").any():
        steps["depth"] = max(int(steps["depth"].max()), int(level.max()) + 1)
    if "rebuts" in steps:
        steps["rebuts"] = steps["rebuts"] & (parents >= 0)
    return steps.assign(parent=np.where(parents < 0, "", steps["parent"]))

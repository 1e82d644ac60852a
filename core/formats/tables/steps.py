"""The steps in a table of judgments: which row is which step, and how the steps hang together."""

from dataclasses import replace

import numpy as np
import pandas as pd

from voirdire.core.formats.files.limits import MOST_LEVELS
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.tables import chains
from voirdire.core.formats.tables.cells import agreed, given, without_decimals
from voirdire.core.formats.tables.columns import Columns, booleans, is_constant, is_missing, numbers
from voirdire.core.formats.tables.credences import Ends, read_credences
from voirdire.core.studies.schema import STEP_KEY
from voirdire.core.studies.structure import levels
from voirdire.core.words import count

FILE_ORDER = "order in the file"  # a made-up column, for steps that have no ids
_TEXTS = ("parent", "claim", "evidence", "rebuttal", "rebuttal_explanation", "expert_note")


def _may_be_chains(columns: Columns) -> bool:
    has_signs = any(role in columns for role in ("context", "step_truth", "first_error"))
    return has_signs and is_missing(columns.text("parent")).all() and "study_scale" not in columns


def with_step_ids(columns: Columns) -> Columns:
    """`columns` with numbers for the steps of chains that the file tells apart only by their text."""
    if not _may_be_chains(columns):
        return columns
    if "claim" not in columns and columns.text("step").str.count(" ").median() >= 2:
        columns = columns.assign("claim", columns.of_role["step"]).assign("step", None)
    tree, claim = columns.text("tree"), columns.text("claim")
    if "step" in columns or is_constant(claim, tree):
        return columns
    # The same words may come twice in a chain, and then each judge has two rows with them.
    occurrence = claim.groupby([tree, claim, columns.text("judge"), columns.text("variant")]).cumcount()
    step = claim.groupby([tree, claim, occurrence], sort=False).ngroup().groupby(tree).rank(method="dense")
    cells = columns.table.cells.assign(**{FILE_ORDER: step.astype("int64").astype("str")})
    return replace(columns, table=replace(columns.table, cells=cells)).assign("step", FILE_ORDER)


def step_keys(columns: Columns) -> pd.DataFrame:
    """The tree, depth and step of each row of the `columns`' table."""
    keys = pd.DataFrame({"tree": columns.text("tree"), "depth": 1, "step": columns.text("step").replace("", "root")})
    if (columns.text("depth") != "").any():
        depths = numbers(columns.text("depth"))
        columns.refuse(~depths.isin(range(MOST_LEVELS + 1)), "depth", f"is not a whole number from 0 to {MOST_LEVELS}")
        keys["depth"] = depths.astype("int64")
    elif "step" in columns and keys.drop_duplicates()["tree"].duplicated().any():
        keys["depth"] = 2
    return keys


def read_steps(
    columns: Columns, keys: pd.DataFrame, step_of_row: pd.Series, scale: Ends, options: ImportOptions
) -> pd.DataFrame:
    """A row for each step, in the order of the numbers in `step_of_row`, and indexed by its first row in the table.

    `keys` are from `step_keys`, and `scale` is that of an expert's credences.
    """
    steps = keys[~step_of_row.duplicated()].assign(parent="")
    values = {role: given(columns, role) for role in _TEXTS if role in columns}
    values |= {role: columns.yes_or_no(role) for role in ("rebuts", "rebuttal_known", "step_truth") if role in columns}
    if "expert_credence" in columns:
        cells = columns.text("expert_credence")
        column, cells = columns.of_role["expert_credence"], cells.mask(is_missing(cells), "")
        ratings = pd.DataFrame({"row": cells.index, "column": column, "judge": "", "cell": cells})
        values["expert_credence"] = read_credences(columns.table, ratings, scale, options)
    for role, cells in values.items():
        steps[role] = agreed(columns, role, cells, step_of_row, "step", options).array
    if "rebuts" in columns:
        orphans = steps["rebuts"].fillna(False) & (steps["parent"].fillna("") == "")
        columns.refuse(orphans, "rebuts", "marks a step that has no parent to rebut")
    if "parent" in columns:
        steps = _with_sound_parents(columns, steps.fillna({"parent": ""}), options)
    return _with_chains(columns, steps, step_of_row, options)


def _with_chains(columns: Columns, steps: pd.DataFrame, step_of_row: pd.Series, options: ImportOptions) -> pd.DataFrame:
    if "chain_position" in columns:
        cells = columns.text("chain_position")
        columns.refuse(~cells.str.fullmatch(r"[0-9]{0,9}"), "chain_position", "is not a whole number")
        places = agreed(columns, "chain_position", numbers(cells), step_of_row, "step", options)
        steps = steps.assign(position=places.fillna(0).astype("int64").array)
    elif _may_be_chains(columns) and steps.duplicated(["tree", "depth"]).any():
        steps = steps.assign(position=chains.positions(steps))
    if "first_error" in columns and "position" in steps:
        truths = chains.step_truths(steps["position"], _first_errors(columns, steps, options))
        if "truth" in columns:  # a flawed chain whose first error is not given has no known step
            is_false = booleans(columns.text("truth")).eq(False).fillna(False).groupby(columns.text("tree")).any()
            truths = truths.mask(
                steps["tree"].map(is_false) & truths.fillna(False).groupby(steps["tree"]).transform("all")
            )
        steps = steps.assign(step_truth=steps["step_truth"].fillna(truths) if "step_truth" in steps else truths)
    return steps


def _first_errors(columns: Columns, steps: pd.DataFrame, options: ImportOptions) -> pd.Series:
    """For each of the `steps`, its chain's. The file's own step ids show how it counts."""
    cells = agreed(columns, "first_error", given(columns, "first_error"), columns.text("tree"), "tree", options).fillna(
        ""
    )
    named, number = steps["tree"].map(cells), chains.step_numbers(steps["step"])
    is_error = (steps["step"] == named) | (number == numbers(named))
    by_id = steps["position"].where(is_error).groupby(steps["tree"]).min().reindex(cells.index)
    says_none = is_missing(cells) | (numbers(cells) == number.min() - 1)
    has_own_ids = columns.of_role.get("step") != FILE_ORDER and "chain_position" not in columns
    if has_own_ids and "first_error" not in options.decisions and (by_id.notna() | says_none).all():
        found = by_id.fillna(chains.NO_ERROR)
    else:
        lengths = steps.groupby("tree")["position"].max().reindex(cells.index)
        found = chains.first_errors(columns.table.name, cells, lengths, options)
    return steps["tree"].map(found)


def _with_sound_parents(columns: Columns, steps: pd.DataFrame, options: ImportOptions) -> pd.DataFrame:
    def found(step: pd.Series, parent: pd.Series) -> pd.Series:
        known = pd.Series(np.arange(len(steps)), pd.MultiIndex.from_frame(steps[STEP_KEY].assign(step=step)))
        wanted = pd.MultiIndex.from_frame(steps[STEP_KEY].assign(step=parent))
        return known[~known.index.duplicated(keep=False)].reindex(wanted).set_axis(steps.index)

    rows = found(steps["step"], steps["parent"])
    if (rows.isna() & (steps["parent"] != "")).any():  # a data frame writes parent 1 as 1.0, since the root's is blank
        rows = rows.fillna(found(without_decimals(steps["step"]), without_decimals(steps["parent"])))
    parents = rows.fillna(-1).to_numpy("int64")
    missing = (parents < 0) & ~is_missing(steps["parent"])
    if not options.decisions.get("missing_parents"):
        columns.refuse(missing, "parent", "is not a step of the same tree and depth", "missing_parents")
    elif missing.any():
        columns.table.warnings.append(f"{count(int(missing.sum()), 'step')} with a missing parent now stand alone.")
    below_root = pd.Series(levels(parents), index=steps.index)
    columns.refuse(below_root < 0, "parent", "is circular: following the parents never reaches a root")
    columns.refuse(below_root >= MOST_LEVELS, "parent", f"lies more than {MOST_LEVELS} levels deep, which is the limit")
    if not (columns.text("depth") != "").any():
        steps["depth"] = max(int(steps["depth"].max()), int(below_root.max()) + 1)
    if "rebuts" in steps:
        steps["rebuts"] = steps["rebuts"] & (parents >= 0)
    return steps.assign(parent=np.where(parents < 0, "", steps["step"].to_numpy()[parents]))

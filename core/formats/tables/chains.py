"""Reasoning chains: the order of their steps, and the truths that follow from a first error."""

import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.tables.columns import is_missing, numbers

NO_ERROR = 0


def step_numbers(ids: pd.Series) -> pd.Series:
    """The number in each of the `ids`, such as "2" or "step 10"; NaN where there is not just one."""
    return ids.str.extract(r"^[^0-9]*([0-9]{1,9})(?:\.0+)?[^0-9]*$")[0].astype("float64")


def positions(steps: pd.DataFrame) -> pd.Series:
    """The place of each of the `steps` in its chain, from 1: by the numbers in their ids, else by the file's order."""
    chain, number = [steps["tree"], steps["depth"]], step_numbers(steps["step"])
    by_file = steps.groupby(chain).cumcount() + 1
    is_numbered = number.notna().groupby(chain).transform("all")
    return number.groupby(chain).rank(method="first").where(is_numbered, by_file).astype("int64")


def first_errors(name: str, cells: pd.Series, lengths: pd.Series, options: ImportOptions) -> pd.Series:
    """Each chain's first wrong step, counted from 1, or NO_ERROR; from the `cells` of the file `name`.

    `lengths` are the chains' numbers of steps. Whether the file counts from 0 must be certain, or in the `options`.
    """
    values, is_blank = numbers(cells), is_missing(cells)
    if (bad := ~is_blank & ~((values >= -1) & (values % 1 == 0))).any():
        raise VoirdireError(
            f"{name}: the first error of “{bad.idxmax()}”, “{cells[bad].iloc[0]}”, is not a step's number."
        )
    counting = options.decisions.get("first_error")
    # Where no error is written as a blank or as -1, a 0 can only be a position.
    from_zero, from_one = (values == 0).any() and (is_blank | (values == -1)).any(), (values == lengths).any()
    if counting is None and (values >= 0).any():
        if from_zero == from_one:
            raise NeedsDecision(
                f"{name}: the first error of “{(values >= 0).idxmax()}” is given as {values[values >= 0].iloc[0]:g}, "
                "and nothing shows whether steps are counted from 0 or from 1.",
                "first_error",
            )
        counting = "0-based" if from_zero else "1-based"
    found = (values + (counting == "0-based")).fillna(NO_ERROR).clip(lower=NO_ERROR)
    if (beyond := found > lengths).any():
        chain = beyond.idxmax()
        raise VoirdireError(
            f"{name}: the first error of “{chain}”, {cells[chain]}, lies beyond its {lengths[chain]} steps."
        )
    return found.astype("int64")


def step_truths(position: pd.Series, first_error: pd.Series) -> pd.Series:
    """True for a step whose `position` is before its chain's `first_error`, false at it, and unknown after it."""
    is_sound = first_error == NO_ERROR
    return (is_sound | (position < first_error)).astype("boolean").mask(~is_sound & (position > first_error))


def chain_truths(steps: pd.DataFrame) -> pd.Series:
    """By tree: false if one of its `steps` is known to be wrong, true if all are known to be right."""
    truths, tree = steps["step_truth"], steps["tree"]
    is_flawed, is_sound = (~truths.fillna(True)).groupby(tree).any(), truths.fillna(False).groupby(tree).all()
    return is_sound.astype("boolean").mask(~is_flawed & ~is_sound)

"""Comparisons of two systems in which one item's rows do not all have the same system on the same side."""

import re
from dataclasses import replace

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.reader import Files, Reader
from voirdire.core.formats.table import Table
from voirdire.core.formats.tables.columns import is_constant
from voirdire.core.formats.tables.roles import judgment_columns
from voirdire.core.words import count

_SIDES = [(f"{stem}_{a}", f"{stem}_{b}") for stem in ("model", "system") for a, b in ("ab", "12")]
_SIDE = re.compile(r"(?i)((?:.*[\W_])?)(a|b|left|right|first|second|1|2)")
_OTHER = dict(pair for one in ("a b", "left right", "first second", "1 2") for pair in (one.split(), one.split()[::-1]))
_NO_SIDE = re.compile(r"(?i)|(tie|draw|both|neither|equal|same)(?![a-z]).*")


def _sides(table: Table) -> tuple[str, str] | None:
    found = ((table.column(first), table.column(second)) for first, second in _SIDES)
    return next(((first, second) for first, second in found if first and second), None)


def _recognises(files: Files) -> bool:
    if not (sides := _sides(files.table)):
        return False
    columns, cells = judgment_columns(files.table.noting(), files.options), files.table.cells
    return {"tree", "choice"} <= columns.of_role.keys() and not all(
        is_constant(cells[side], columns.text("tree")) for side in sides
    )


def _opposite(name: str) -> str:
    """The other side's `name`, or the same if it names no side."""
    if not (found := _SIDE.fullmatch(name)):
        return name
    other = _OTHER[found[2].lower()]
    return found[1] + (other.upper() if found[2].isupper() else other.title() if found[2].istitle() else other)


def _read(files: Files) -> Table:
    table, columns = files.table, judgment_columns(files.table.noting(), files.options)
    columns.require("tree", "choice")
    if not (sides := _sides(table)):
        raise VoirdireError(f"{table.name} has no columns for two sides, such as model_a and model_b.")
    cells, item, (first, second) = table.cells.copy(), columns.text("tree"), (table.cells[side] for side in sides)
    pair = first.where(first < second, second) + " and " + first.where(first > second, second)
    if not is_constant(pair, item):
        item = cells[columns.of_role["tree"]] = item + ": " + pair
        table = table.noting("Some ids stand for several pairs of systems, so each pair was made an item of its own.")
    is_swapped = first != first.groupby(item).transform("first")
    for name in [name for name in cells if _opposite(name) != name and _opposite(name) in cells]:
        cells[name] = cells[name].mask(is_swapped, table.cells[_opposite(name)])
    # A truth that stays the same when the sides change is already that of one order.
    for role in ["choice"] + ["truth"] * (not is_constant(columns.text("truth"), item)):
        said = columns.text(role)
        moves = is_swapped & (said != first) & (said != second) & ~said.str.fullmatch(_NO_SIDE)
        opposite = pd.Series(map(_opposite, said), said.index, dtype="str")
        columns.refuse(moves & (opposite == said), role, "names no side, but the sides are swapped. Write A, B or tie")
        cells[columns.of_role[role]] = said.mask(moves, opposite)
    swapped = f"In {count(int(is_swapped.sum()), 'row')}, the sides were swapped back to those of the item's first row."
    roles = {role: columns.of_role[role] for role in ("tree", "choice")}
    return replace(table, cells=cells, roles=roles).noting(swapped * bool(is_swapped.any()))


READER = Reader("pairs", "Comparisons of two systems", _recognises, _read, of_tables=True)

"""Which column plays which role, and its cells as numbers or as yes and no."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.table import Table, header_key, last_part
from voirdire.core.judgments.scales.categories import MISSING, NO, YES
from voirdire.core.words import listing

# Role -> the other names that its column goes by, separated by spaces.
Aliases = Mapping[str, str]

METADATA_PREFIXES = ("metadata.", "step_metadata.")


def header_keys(*names: str) -> frozenset[str]:
    """The keys of all the space-separated `names`."""
    return frozenset(map(header_key, " ".join(names).split()))


def known_headers(aliases: Aliases, mapping: Mapping[str, str]) -> frozenset[str]:
    """The keys of every name that a role goes by, in `aliases` or in the user's `mapping`."""
    return (header_keys(*aliases, *aliases.values()) | set(map(header_key, mapping.values()))) - {""}


def find_column(table: Table, name: str) -> str:
    """The column of `table` that the user calls `name`: by its header, its label or its last dotted part."""
    if name in table.cells:
        return name
    for called in (str, lambda column: table.labels.get(column, ""), last_part):
        found = [str(column) for column in table.cells if header_key(called(column)) == header_key(name)]
        if len(found) == 1 or (found and called is str):
            return found[0]
    raise NeedsDecision(f"{table.name} has no column “{name}”. It has: {listing(table.cells, 20)}.", "map")


def second_name(table: Table, column: str) -> str:
    """What else a `column` of `table` is known by: its label, or its last dotted part unless it is metadata."""
    return table.labels.get(column) or ("" if column.startswith(METADATA_PREFIXES) else last_part(column))


def role_words(role: str) -> str:
    """What a form or a message calls a `role`. Before a table is read, nobody knows whether its items are trees."""
    return "item or tree" if role == "tree" else role.replace("_", " ")


@dataclass(frozen=True)
class Columns:
    """`of_role` names each role's column. The roles in `settled` were given or switched off, and are not guessed."""

    table: Table
    of_role: dict[str, str]
    settled: frozenset[str] = frozenset()

    @classmethod
    def recognise(
        cls, table: Table, aliases: Aliases, mapping: Mapping[str, str], only_if_named: Collection[str] = ()
    ) -> Columns:
        """By the user's `mapping`, the format's word, a role's own name, its `aliases`, and then second names.

        Two candidates for a role are a question. The roles `only_if_named` are left for the caller to guess.
        """
        if unknown := set(mapping) - set(aliases):
            raise VoirdireError(f"There is no role called {listing(sorted(unknown))}. Roles: {listing(aliases, 30)}.")
        roles = {role: find_column(table, name) for role, name in mapping.items() if name}
        preset = {
            role: name for role, name in table.roles.items() if role not in mapping and name not in roles.values()
        }
        roles |= {role: name for role, name in preset.items() if name}
        settled = frozenset({*mapping, *preset})
        headers = {name: header_key(name) for name in table.cells}
        seconds = {name: header_key(second_name(table, name)) for name in table.cells}
        for keys, with_aliases in ((headers, False), (headers, True), (seconds, True)):
            for role in [role for role in aliases if role not in {*roles, *settled, *only_if_named}]:
                wanted = header_keys(role, aliases[role] if with_aliases else "")
                found = [name for name, key in keys.items() if key in wanted and name not in roles.values()]
                if len(found) > 1 and keys is headers:
                    raise NeedsDecision(f"In {table.name}, {role} could be any of: {listing(found)}.", "map")
                if len(found) == 1:
                    roles[role] = found[0]
        return cls(table, roles, settled)

    def guess(self, role: str, names: str, fits: Callable[[pd.Series], object] = lambda _: True) -> Columns:
        """If `role` has no column, give it the first unused one that has one of the `names` and whose cells `fits`."""
        if role not in self and role not in self.settled:
            unused = self.unused
            for key in map(header_key, names.split()):
                for name in unused:
                    called = (header_key(name), header_key(second_name(self.table, name)))
                    if key in called and fits(self.table.cells[name]):
                        return self.assign(role, name)
        return self

    def assign(self, role: str, column: str | None) -> Columns:
        """A copy in which `role` has this `column`, or none."""
        others = {other: name for other, name in self.of_role.items() if other != role}
        return replace(self, of_role=others | ({role: column} if column else {}))

    def __contains__(self, role: str) -> bool:
        return role in self.of_role

    @property
    def unused(self) -> list[str]:
        taken = set(self.of_role.values())
        return [name for name in self.table.cells if name not in taken and not name.startswith("Unnamed: ")]

    def require(self, *roles: str) -> None:
        """Stop unless each of the `roles` has a column, and the table has rows."""
        if self.table.cells.empty:
            raise VoirdireError(f"{self.table.name} has a header but no rows.")
        if missing := [role for role in roles if role not in self]:
            columns = listing((f"“{name[:30]}”" for name in self.table.cells), 20)
            raise NeedsDecision(
                f"{self.table.name} has no column for: {listing(map(role_words, missing))}. It has: {columns}.", "map"
            )

    def place(self, row: int, role: str) -> str:
        """The cell of `role` in `row`, as a message names it."""
        return self.table.place(row, self.of_role[role])

    def text(self, role: str) -> pd.Series:
        """The cells of `role`; all blank if it has no column."""
        return self.table.cells[self.of_role[role]] if role in self else self.table.blanks

    def refuse(self, bad: pd.Series, role: str, complaint: str, decision: str | None = None) -> None:
        """If any cell of `role` is `bad`, name the first with the `complaint`; `decision` is the way on."""
        if bad.any():
            others = f" So {'does 1 more row' if bad.sum() == 2 else f'do {bad.sum() - 1:,} more rows'}."
            message = f"{self.place(bad.idxmax(), role)} {complaint}.{others if bad.sum() > 1 else ''}"
            raise NeedsDecision(message, decision) if decision else VoirdireError(message)

    def yes_or_no(self, role: str) -> pd.Series:
        """The cells of `role` as booleans, missing where they are blank. Anything else is refused."""
        values = booleans(self.text(role))
        self.refuse(values.isna() & ~is_missing(self.text(role)), role, "reads as neither true nor false")
        return values


def booleans(cells: pd.Series) -> pd.Series:
    """`cells` as true or false; missing where they read as neither."""
    words = cells.str.lower()
    return words.isin(YES).astype("boolean").mask(~words.isin(YES | NO))


def is_yes_or_no(cells: pd.Series) -> bool:
    """Whether all `cells` read as true, false or blank, and not all as blank."""
    distinct = cells.drop_duplicates()
    given = booleans(distinct[~is_missing(distinct)])
    return bool(len(given) and given.notna().all())


def is_constant(cells: pd.Series, groups: pd.Series) -> bool:
    """Whether each of the `groups` has at most one value among the `cells`, blanks aside."""
    given = (cells != "").to_numpy()
    return bool((cells[given].groupby(groups.to_numpy()[given]).nunique() <= 1).all())


def is_missing(cells: pd.Series) -> pd.Series:
    """Which `cells` are blank, or say so in one of the usual ways."""
    return cells.str.lower().isin(MISSING)


def numbers(cells: pd.Series) -> pd.Series:
    """NaN where one of the `cells` is not a number. Decimal commas and a per-cent sign are understood."""
    codes, distinct = cells.factorize()
    text = distinct.str.replace("[\\s\u00a0\u202f]*%$", "", regex=True).str.replace(",", ".").str.replace("−", "-")
    is_number = text.str.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")
    values = np.array([float(word) if fits else np.nan for word, fits in zip(text, is_number, strict=True)])
    return pd.Series(values[codes], index=cells.index, dtype="float64")

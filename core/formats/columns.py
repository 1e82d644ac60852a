"""Which column plays which role, and its cells as numbers or as yes and no."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.table import Table, header_key
from voirdire.core.words import listing

# Role -> the other names that its column goes by, separated by spaces.
Aliases = Mapping[str, str]

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—", "?", "unknown"}
_YES = {"true", "yes", "1", "1.0", "1,0", "t", "y", "valid", "correct", "wahr", "vrai", "verdadero"}
_NO = {"false", "no", "0", "0.0", "0,0", "f", "n", "invalid", "incorrect", "falsch", "faux", "falso"}


def known_headers(aliases: Aliases, mapping: Mapping[str, str]) -> set[str]:
    names = [*aliases, *" ".join(aliases.values()).split(), *mapping.values()]
    return {header_key(name) for name in names} - {""}


def find_column(table: Table, name: str) -> str:
    names = list(table.cells.columns)
    for column in [name] if name in names else names:
        if header_key(column) == header_key(name):
            return str(column)
    raise NeedsDecision(f"{table.name} has no column “{name}”. It has: {listing(names, 20)}.", "map")


@dataclass(frozen=True)
class Columns:
    table: Table
    of_role: dict[str, str]

    @classmethod
    def recognise(cls, table: Table, aliases: Aliases, mapping: Mapping[str, str]) -> Columns:
        """The user's mapping first, then a role's own name, then its other names. Two candidates are a question."""
        if unknown := set(mapping) - set(aliases):
            raise VoirdireError(f"There is no role called {listing(sorted(unknown))}. Roles: {listing(aliases, 30)}.")
        roles = {role: find_column(table, name) for role, name in mapping.items() if name}
        for names_of in (lambda role: [role], lambda role: aliases[role].split()):
            for role in (role for role in aliases if role not in roles and role not in mapping):
                keys = {header_key(name) for name in names_of(role)}
                found = [name for name in table.cells if header_key(name) in keys and name not in roles.values()]
                if len(found) > 1:
                    raise NeedsDecision(f"In {table.name}, {role} could be any of: {listing(found)}.", "map")
                if found:
                    roles[role] = found[0]
        return cls(table, roles)

    def __contains__(self, role: str) -> bool:
        return role in self.of_role

    @property
    def unused(self) -> list[str]:
        names = [name for name in self.table.cells if name not in self.of_role.values()]
        return [name for name in names if not name.startswith("Unnamed: ")]

    def require(self, *roles: str) -> None:
        if missing := [role for role in roles if role not in self]:
            columns = listing((f"“{name[:30]}”" for name in self.table.cells), 20)
            raise NeedsDecision(f"{self.table.name} has no column for: {listing(missing)}. It has: {columns}.", "map")
        if self.table.cells.empty:
            raise VoirdireError(f"{self.table.name} has a header but no rows.")

    def place(self, row: int, role: str) -> str:
        return self.table.place(row, self.of_role[role])

    def text(self, role: str) -> pd.Series:
        cells = self.table.cells
        return cells[self.of_role[role]] if role in self else pd.Series("", index=cells.index, dtype="str")

    def refuse(self, bad: pd.Series, role: str, complaint: str, decision: str | None = None) -> None:
        """Raise, naming the first bad cell, if there is one."""
        if bad.any():
            others = f" So {'does 1 more row' if bad.sum() == 2 else f'do {bad.sum() - 1:,} more rows'}."
            message = f"{self.place(bad.idxmax(), role)} {complaint}.{others if bad.sum() > 1 else ''}"
            raise NeedsDecision(message, decision) if decision else VoirdireError(message)

    def yes_or_no(self, role: str) -> pd.Series:
        words = self.text(role).str.lower()
        self.refuse(~words.isin(_YES | _NO | _MISSING), role, "reads as neither true nor false")
        return words.isin(_YES).astype("boolean").mask(words.isin(_MISSING))


def is_missing(cells: pd.Series) -> pd.Series:
    return cells.str.lower().isin(_MISSING)


def numbers(cells: pd.Series) -> pd.Series:
    """NaN where a cell is not a number. Decimal commas and a per-cent sign are understood."""
    codes, distinct = cells.factorize()
    text = distinct.str.replace("[\\s\u00a0\u202f]*%$", "", regex=True).str.replace(",", ".").str.replace("−", "-")
    is_number = text.str.fullmatch(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]{1,2})?")
    values = np.array([float(word) if fits else np.nan for word, fits in zip(text, is_number, strict=True)])
    return pd.Series(values[codes], index=cells.index, dtype="float64")

"""Question sets and runs by their ids, which renaming does not change. An embedded one's id is its name."""

import re
import uuid
from typing import Literal

from sqlite_utils import Database

from voirdire.core.examples import EMBEDDED_RUNS, EMBEDDED_SETS
from voirdire.core.store.workspace import Workspace

Kind = Literal["set", "run"]
SUBJECTS: tuple[Kind, ...] = ("set", "run")
_TABLES = {"set": "question_sets", "run": "runs"}


def new_id() -> str:
    return uuid.uuid4().hex[:12]


def is_id(reference: str) -> bool:
    """Whether the `reference` has the form of a stored set's or run's id."""
    return re.fullmatch("[0-9a-f]{12}", reference) is not None


def stored_id(db: Database, kind: Kind, reference: str) -> str | None:
    """The id of the stored set or run, by `kind`, whose id or name is `reference`."""
    row = db.execute(
        f"select id from {_TABLES[kind]} where ? in (id, name) order by id != ?", [reference] * 2
    ).fetchone()
    return row[0] if row else None


def names_by_id(workspace: Workspace, kind: Kind) -> dict[str, str]:
    """Every set, oldest first, or every run, newest first. A stored one hides an embedded one of its name."""
    with workspace.read() as db:
        stored = dict(db.execute(f"select id, name from {_TABLES[kind]} order by key").fetchall())
    embedded = {
        name: name for name in (EMBEDDED_SETS if kind == "set" else EMBEDDED_RUNS) if name not in stored.values()
    }
    return embedded | stored if kind == "set" else dict(reversed(stored.items())) | embedded


def id_of(workspace: Workspace, kind: Kind, reference: str) -> str:
    """The id of what `reference` names. Anything that is not stored, such as a file, stays as it is."""
    with workspace.read() as db:
        return stored_id(db, kind, reference) or reference


def name_of(workspace: Workspace, kind: Kind, reference: str) -> str:
    """The name that goes with the id `reference`. Anything else stays as it is."""
    return names_by_id(workspace, kind).get(reference, reference)

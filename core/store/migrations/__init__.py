"""The workspace's schema. A released migration is never edited: a change is a new file, numbered next.

A file `mNNN_name.py` gives SQL `STATEMENTS`, a function `upgrade(db)`, or both, which run in that order and in one
transaction. It imports nothing from the rest of the package, whose present shape it must outlive.
"""

import pkgutil
from functools import partial
from importlib import import_module
from types import ModuleType

from sqlite_utils import Database, Migrations


def _apply(module: ModuleType, db: Database) -> None:
    # One by one, since executescript would commit the migration's transaction.
    for statement in getattr(module, "STATEMENTS", ()):
        db.execute(statement)
    if hasattr(module, "upgrade"):
        module.upgrade(db)


def _discover() -> Migrations:
    found = Migrations("voirdire")
    for name in sorted(module.name for module in pkgutil.iter_modules(__path__)):
        found(name=name)(partial(_apply, import_module(f"{__name__}.{name}")))  # type: ignore[type-var]
    return found


migrations = _discover()

"""The workspace folder and its SQLite file."""

from __future__ import annotations

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path
from sqlite_utils import Database

from voirdire.core.errors import VoirdireError
from voirdire.core.store.migrations import migrations

_BUSY_SECONDS = 120
_LONGEST_NAME = 100


def check_name(name: str) -> str:
    name = name.strip()
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise VoirdireError(f"A name must be one line of 1 to {_LONGEST_NAME} characters.")
    return name


class Workspace:
    """Safe to share between threads: each read and each write has a connection and a transaction of its own."""

    def __init__(self, folder: str | Path | None = None, *, read_only: bool = False) -> None:
        chosen = folder or os.environ.get("VOIRDIRE_HOME") or user_data_path("voirdire", appauthor=False)
        self.folder = Path(chosen).expanduser().resolve()
        self.file = self.folder / "workspace.db"
        self.read_only = read_only
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "migration.lock"), self._connect() as db:
                self._migrate(db)
        except OSError as error:
            raise VoirdireError(f"The workspace folder {self.folder} cannot be used: {error.strerror}.") from error

    def subfolder(self, name: str) -> Path:
        (self.folder / name).mkdir(exist_ok=True)
        return self.folder / name

    def require_writable(self) -> None:
        if self.read_only:
            raise VoirdireError("This is a demo: nothing can be stored, changed or started.")

    @contextmanager
    def read(self) -> Iterator[Database]:
        with self._connect() as db, db.atomic():
            yield db

    @contextmanager
    def write(self) -> Iterator[Database]:
        self.require_writable()
        with self._connect() as db:
            # Taking the lock first makes a second writer wait; upgrading a read would fail at once.
            db.conn.execute("begin immediate")
            yield db
            db.conn.commit()

    @contextmanager
    def _connect(self) -> Iterator[Database]:
        """Closing the connection rolls back whatever was not committed."""
        try:
            with closing(sqlite3.connect(self.file, timeout=_BUSY_SECONDS)) as connection:
                connection.execute("pragma foreign_keys = on")
                yield Database(connection, execute_plugins=False)
        except sqlite3.DatabaseError as error:
            if cause := self._cause(error):
                raise VoirdireError(cause) from error
            raise

    def _cause(self, error: sqlite3.DatabaseError) -> str | None:
        primary_code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        damaged = f"The workspace file {self.file} is damaged ({error}). Restore it from a copy, or move it away."
        unwritable = f"The workspace file {self.file} cannot be written ({error}). Check its permissions."
        return {
            sqlite3.SQLITE_FULL: f"The disk that holds {self.folder} is full. Nothing was changed.",
            sqlite3.SQLITE_IOERR: f"The disk that holds {self.folder} is full or failing. Nothing was changed.",
            sqlite3.SQLITE_BUSY: "Another process has kept the workspace busy. Nothing was changed; try again.",
            sqlite3.SQLITE_CORRUPT: damaged,
            sqlite3.SQLITE_NOTADB: damaged,
            sqlite3.SQLITE_READONLY: unwritable,
            sqlite3.SQLITE_CANTOPEN: unwritable,
        }.get(primary_code)

    def _migrate(self, db: Database) -> None:
        known = {migration.name for migration in migrations.pending(Database(memory=True))}
        if {migration.name for migration in migrations.applied(db)} - known:
            raise VoirdireError(
                f"The workspace in {self.folder} was made by a newer version of Voirdire, and was left untouched. "
                "Upgrade Voirdire, or set VOIRDIRE_HOME to another folder."
            )
        db.enable_wal()
        migrations.apply(db)

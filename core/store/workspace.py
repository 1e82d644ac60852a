"""The workspace folder and its SQLite file."""

from __future__ import annotations

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path
from sqlite_utils import Database

from voirdire.core.errors import VoirdireError, as_damage
from voirdire.core.store.migrations import migrations

_BUSY_SECONDS = 120
_LONGEST_NAME = 100
_NO_ROOM_OR_RIGHT = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.EPERM)


class CannotStore(VoirdireError):
    """The disk is full or read-only, or the workspace is busy. What is stored can still be read."""


def check_name(name: str) -> str:
    """`name` without the spaces around it, if it can name something that is stored."""
    name = name.strip()
    if not name or len(name) > _LONGEST_NAME or not name.isprintable():
        raise VoirdireError(f"A name must be one line of 1 to {_LONGEST_NAME} characters.")
    return name


def naming_damage(what: str) -> AbstractContextManager[None]:
    """For code that turns stored rows into objects: a row that it cannot take becomes a message about `what`."""
    advice = "Restore the workspace from a copy. All else in it is still usable."
    return as_damage(f"The stored {what} is damaged", advice)


class Workspace:
    """Safe to share between threads: each read and each write has a connection and a transaction of its own.

    `folder` defaults to VOIRDIRE_HOME, and then to the user's data folder. With `read_only`, as in a demo, every write
    is refused. A workspace on a full or read-only disk can be read, even one that an earlier version wrote.
    """

    def __init__(self, folder: str | Path | None = None, *, read_only: bool = False) -> None:
        chosen = folder or os.environ.get("VOIRDIRE_HOME") or user_data_path("voirdire", appauthor=False)
        self.folder = Path(chosen).expanduser().resolve()
        self.file = self.folder / "workspace.db"
        self.read_only = read_only
        self._is_migrated = False
        with suppress(CannotStore):
            self._migrate()

    def subfolder(self, name: str) -> Path:
        """The workspace's folder `name`, made if need be."""
        with self._naming_causes():
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        return self.folder / name

    def require_writable(self) -> None:
        if self.read_only:
            raise VoirdireError("This is a demo: nothing can be stored, changed or started.")

    @contextmanager
    def read(self) -> Iterator[Database]:
        with ExitStack() as stack:
            try:
                self._migrate()
                db = stack.enter_context(self._connect())
            except CannotStore:
                db = stack.enter_context(self._connect_without_writing())
            with db.atomic():
                yield db

    @contextmanager
    def write(self) -> Iterator[Database]:
        self.require_writable()
        self._migrate()
        with self._connect() as db:
            # Taking the lock first makes a second writer wait; upgrading a read would fail at once.
            db.conn.execute("begin immediate")
            yield db
            db.conn.commit()

    @contextmanager
    def _connect(self) -> Iterator[Database]:
        """Closing the connection rolls back whatever was not committed."""
        with self._naming_causes(OSError), closing(sqlite3.connect(self.file, timeout=_BUSY_SECONDS)) as connection:
            connection.execute("pragma foreign_keys = on")
            connection.execute("pragma schema_version")  # the first read, which fails if the log cannot be made
            yield Database(connection, execute_plugins=False)

    @contextmanager
    def _connect_without_writing(self) -> Iterator[Database]:
        """Even a reader of a write-ahead log makes files beside it. This one makes none, and so takes no lock."""
        log = self.file.with_name(f"{self.file.name}-wal")
        with self._naming_causes():
            has_log = log.exists() and log.stat().st_size > 0
            how = f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none" if has_log else "immutable=1"
            address = f"{self.file.as_uri()}?{how}" if self.file.exists() else ":memory:"
        with self._naming_causes(OSError), ExitStack() as stack:
            connection = stack.enter_context(closing(sqlite3.connect(address, uri=True)))
            connection.execute("pragma locking_mode = exclusive")  # keeps the log's index in memory
            connection.execute("pragma temp_store = memory")
            db = Database(connection, execute_plugins=False)
            if self._is_behind(db):
                db = Database(stack.enter_context(closing(sqlite3.connect(":memory:"))), execute_plugins=False)
                connection.backup(db.conn)
                migrations.apply(db)
            yield db

    @contextmanager
    def _naming_causes(self, *passing: type[Exception]) -> Iterator[None]:
        """Turn the faults of the disk and the file into messages. Those of a kind in `passing` are the caller's."""
        try:
            yield
        except passing:
            raise
        except OSError as error:
            kind = CannotStore if error.errno in _NO_ROOM_OR_RIGHT else VoirdireError
            raise kind(f"The workspace folder {self.folder} cannot be used: {error.strerror}.") from error
        except sqlite3.DatabaseError as error:
            if cause := self._cause(error):
                raise cause from error
            raise

    def _cause(self, error: sqlite3.DatabaseError) -> VoirdireError | None:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) or str(error).startswith(
            ("Could not decode", "malformed JSON")
        ):
            return VoirdireError(
                f"The workspace file {self.file} is damaged ({error}). Restore it from a copy, or move it away."
            )
        unwritable = f"The workspace file {self.file} cannot be written ({error}). Check its permissions."
        message = {
            sqlite3.SQLITE_FULL: f"The disk that holds {self.folder} is full. Nothing was changed.",
            sqlite3.SQLITE_IOERR: f"The disk that holds {self.folder} is full or failing. Nothing was changed.",
            sqlite3.SQLITE_BUSY: "Another process has kept the workspace busy. Nothing was changed; try again.",
            sqlite3.SQLITE_READONLY: unwritable,
            sqlite3.SQLITE_CANTOPEN: unwritable,
        }.get(code)
        return CannotStore(message) if message else None

    def _is_behind(self, db: Database) -> bool:
        known = {migration.name for migration in migrations.pending(Database(memory=True))}
        applied = {migration.name for migration in migrations.applied(db)}
        if applied - known:
            raise VoirdireError(
                f"The workspace in {self.folder} was made by a newer version of Voirdire, and was left untouched. "
                "Upgrade Voirdire, or set VOIRDIRE_HOME to another folder."
            )
        return applied != known

    def _migrate(self) -> None:
        if self._is_migrated:
            return
        with self._naming_causes():
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / "migration.lock"), self._connect() as db:
                if self._is_behind(db):
                    db.enable_wal()
                    migrations.apply(db)
        self._is_migrated = True

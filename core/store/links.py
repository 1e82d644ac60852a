"""Setting up a collection: the target, and an unguessable link for each judge."""

import os
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field

import psutil

from voirdire.core.errors import VoirdireError
from voirdire.core.store.jobs import living_process
from voirdire.core.store.studies import study_key, writing_study
from voirdire.core.store.workspace import Workspace, check_name

DEFAULT_TARGET = 4


@dataclass(frozen=True)
class Collection:
    """`server` is the process that serves the judging page at `address`, if one is alive."""

    target: int = DEFAULT_TARGET
    address: str = ""
    server: psutil.Process | None = None
    tokens: dict[str, str] = field(default_factory=dict)

    def links(self) -> dict[str, str]:
        return {judge: f"{self.address}/judge/{token}" for judge, token in self.tokens.items()}


def load_collection(workspace: Workspace, study: str) -> Collection:
    with workspace.read() as db:
        key = study_key(db, study)
        row = db.execute("select target, address, pid, pid_started from collections where study = ?", [key]).fetchone()
        tokens = dict(db.execute("select judge, token from links where study = ? order by rowid", [key]).fetchall())
    return Collection(row[0], row[1], living_process(row[2], row[3]), tokens) if row else Collection()


def invite(workspace: Workspace, study: str, judges: Sequence[str], target: int | None = None) -> None:
    """A judge who already has a link keeps it."""
    if target is not None and target < 1:
        raise VoirdireError(f"The target must be at least 1 judgment a step, not {target}.")
    with writing_study(workspace, study) as (db, key):
        db.execute("insert or ignore into collections (study, target) values (?, ?)", [key, DEFAULT_TARGET])
        db.execute("update collections set target = coalesce(?, target) where study = ?", [target, key])
        for judge in map(check_name, judges):
            if db.table("judges").count_where("study = ? and judge = ? and kind != 'person'", [key, judge]):
                raise VoirdireError(f"“{judge}” is already the name of a judge who is not a person.")
            db.execute("insert or ignore into links values (?, ?, ?)", [secrets.token_urlsafe(24), key, judge])


def revoke(workspace: Workspace, study: str, judge: str) -> None:
    """The link stops working; the judge's judgments stay."""
    with writing_study(workspace, study) as (db, key):
        db.execute("delete from links where study = ? and judge = ?", [key, judge])


def note_server(workspace: Workspace, study: str, address: str) -> int:
    """Record that this process serves the study. Returns the study's key, which a rename does not change."""
    with writing_study(workspace, study) as (db, key):
        process = [os.getpid(), psutil.Process().create_time()]
        db.execute(
            "update collections set address = ?, pid = ?, pid_started = ? where study = ?", [address, *process, key]
        )
    return key

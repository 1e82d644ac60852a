"""Setting up a collection: the target, where it is served, and an unguessable link for each judge."""

import os
import secrets
import socket
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from urllib.parse import urlsplit

import pandas as pd
import psutil

from voirdire.core.errors import VoirdireError
from voirdire.core.store.jobs import living_process
from voirdire.core.store.studies import study_key, writing_study
from voirdire.core.store.workspace import Workspace, check_name

DEFAULT_TARGET = 4
LOOPBACK, EVERY_INTERFACE = "127.0.0.1", "0.0.0.0"


@dataclass(frozen=True)
class Site:
    """Where the judging page listens. `public_url` is where judges find it, if that is elsewhere, as behind a proxy."""

    host: str = LOOPBACK
    port: int = 8600
    public_url: str = ""

    def checked(self) -> "Site":
        try:
            parts = urlsplit(url := self.public_url.strip().rstrip("/"))
            is_sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_sound = False
        if url and not (is_sound and not any(mark in url for mark in "?# {}")):
            raise VoirdireError(f"A public address looks like https://example.org/judging, not like “{url}”.")
        return replace(self, public_url=url)

    @property
    def address(self) -> str:
        """What the links begin with."""
        host = socket.gethostname() if self.host in (EVERY_INTERFACE, "::") else self.host
        return self.public_url or f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


@dataclass(frozen=True)
class Collection:
    """`address` and `site` are those of the last start. `server` is the process that serves there, if it is alive.

    With `labels`, people give the truths of the sample on the criterion of that name, in place of judging.
    """

    target: int = DEFAULT_TARGET
    address: str = ""
    server: psutil.Process | None = None
    tokens: dict[str, str] = field(default_factory=dict)
    site: Site = field(default_factory=Site)
    labels: str | None = None

    def links(self) -> dict[str, str]:
        return {judge: f"{self.address}/judge/{token}" for judge, token in self.tokens.items()}


def _site_behind(address: str) -> Site:
    """For a collection of which only the address was kept. A host that it leaves in doubt is not opened."""
    parts = urlsplit(address)
    if parts.scheme != "http" or parts.path or not parts.hostname or not parts.port:
        return Site(public_url=address)
    if parts.hostname == socket.gethostname().lower():
        return Site(EVERY_INTERFACE, parts.port)
    return Site(port=parts.port, public_url="" if parts.hostname == LOOPBACK else address)


def load_collection(workspace: Workspace, study: str) -> Collection:
    """The collection of the study named `study`; the defaults if there has been none."""
    with workspace.read() as db:
        key = study_key(db, study)
        row = next(db.query("select * from collections where study = ?", [key]), None)
        tokens = dict(db.execute("select judge, token from links where study = ? order by rowid", [key]).fetchall())
    if row is None:
        return Collection()
    site = Site(row["host"], row["port"], row["public_url"]) if row["host"] else _site_behind(row["address"])
    server = living_process(row["pid"], row["pid_started"])
    return Collection(row["target"], row["address"], server, tokens, site, row["labels"])


def handed_out(workspace: Workspace, study: str) -> pd.DataFrame:
    """The judge, tree, depth and step of everything that the judging page of `study` has shown."""
    columns = {"judge": "str", "tree": "str", "depth": "int64", "step": "str"}
    with workspace.read() as db:
        rows = db.execute(f"select {', '.join(columns)} from assignments where study = ?", [study_key(db, study)])
        return pd.DataFrame(rows.fetchall(), columns=list(columns)).astype(columns)


def invite(workspace: Workspace, study: str, judges: Sequence[str], target: int | None = None) -> None:
    """Give each of `judges` a link to `study`, unless they have one. `target`, if given, is the judgments a step."""
    if target is not None and target < 1:
        raise VoirdireError(f"The target must be at least 1 judgment, not {target}.")
    with writing_study(workspace, study) as (db, key):
        db.execute("insert or ignore into collections (study, target) values (?, ?)", [key, DEFAULT_TARGET])
        db.execute("update collections set target = coalesce(?, target) where study = ?", [target, key])
        for judge in map(check_name, judges):
            if db.table("judges").count_where("study = ? and judge = ? and kind != 'person'", [key, judge]):
                raise VoirdireError(f"“{judge}” is already the name of a judge who is not a person.")
            db.execute("insert or ignore into links values (?, ?, ?)", [secrets.token_urlsafe(24), key, judge])


def ask_for_labels(workspace: Workspace, study: str, criterion: str | None) -> None:
    """Have the links to `study` hand out its sample on the `criterion` of this name; with None, steps to be judged."""
    with writing_study(workspace, study) as (db, key):
        db.execute("insert or ignore into collections (study, target) values (?, ?)", [key, DEFAULT_TARGET])
        db.execute("update collections set labels = ? where study = ?", [criterion, key])


def revoke(workspace: Workspace, study: str, judge: str) -> None:
    """The link of `judge` to `study` stops working, and their open step goes to others. Their judgments stay."""
    with writing_study(workspace, study) as (db, key):
        db.execute("delete from links where study = ? and judge = ?", [key, judge])
        db.execute("update assignments set issued = 0 where study = ? and judge = ? and is_open", [key, judge])


def note_server(workspace: Workspace, study: str, site: Site) -> int:
    """Record that this process serves `study` at `site`. Returns the study's key, which a rename does not change."""
    with writing_study(workspace, study) as (db, key):
        db.execute(
            """update collections set address = ?, host = ?, port = ?, public_url = ?, pid = ?, pid_started = ?
               where study = ?""",
            [site.address, site.host, site.port, site.public_url, os.getpid(), psutil.Process().create_time(), key],
        )
    return key


def is_collected(workspace: Workspace, key: int) -> bool:
    """False once the study with `key` has been deleted, even if a later one has been given the same key."""
    with workspace.read() as db:
        return bool(db.execute("select 1 from collections where study = ? and pid", [key]).fetchone())

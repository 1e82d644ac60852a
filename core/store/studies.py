"""Studies in the workspace. An embedded example is read from the package until something is written to it."""

from __future__ import annotations

import json
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd
from sqlite_utils import Database

from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_STUDIES
from voirdire.core.store.workspace import Workspace, check_name
from voirdire.core.trees.study import RATING, RETIRED, STEPS, TAGS, TREES, About, Schema, Study, conform
from voirdire.core.words import listing

_ROWS_PER_BATCH = 50_000


def study_versions(workspace: Workspace) -> dict[str, str]:
    """Every study's name, the one to open first, with a token that changes whenever the study does."""
    with workspace.read() as db:
        order = "json_extract(about, '$.origin') = 'ought' desc, key desc"
        stored = dict(db.execute(f"select name, version from studies order by {order}").fetchall())
    return stored | {name: "embedded" for name in EMBEDDED_STUDIES if name not in stored}


def study_sizes(workspace: Workspace) -> pd.DataFrame:
    """A row a study, counted without reading the stored ones."""
    query = """select (select count(*) from trees where study = s.key),
        (select count(*) from steps where study = s.key),
        (select count(*) from judgments where step in (select key from steps where study = s.key)),
        json_extract(about, '$.credit') from studies s where name = ?"""
    rows = []
    with workspace.read() as db:
        for name in study_versions(workspace):
            found = db.execute(query, [name]).fetchone()
            if found is None and name in EMBEDDED_STUDIES:
                found = (*EMBEDDED_STUDIES[name]().size.values(), EMBEDDED_STUDIES[name]().about.credit)
            rows += [(name, *found)] if found else []
    return pd.DataFrame(rows, columns=["Study", "Trees", "Steps", "Judgments", "Credit"])


def load_study(workspace: Workspace, name: str) -> Study:
    with workspace.read() as db:
        if (key := study_key(db, name)) is not None:
            return _read(db, key)
    if name in EMBEDDED_STUDIES:
        return EMBEDDED_STUDIES[name]()
    raise VoirdireError(f"There is no study or file called “{name}”. Studies: {listing(study_versions(workspace))}.")


def save_study(workspace: Workspace, study: Study, *, overwrite: bool = False) -> None:
    study = replace(study, name=check_name(study.name))
    with workspace.write() as db:
        if not overwrite:
            _require_free(db, study.name)
        _write(db, study)


def update_study(workspace: Workspace, name: str, change: Callable[[Study], Study]) -> Study:
    """Read, change and write in one transaction, so that a judgment arriving meanwhile is not lost."""
    with writing_study(workspace, name) as (db, key):
        changed = replace(change(_read(db, key)), name=name)
        _write(db, changed)
    return changed


def rename_study(workspace: Workspace, name: str, new_name: str) -> None:
    with writing_study(workspace, name) as (db, key):
        _require_free(db, check_name(new_name))
        db.execute("update studies set name = ? where key = ?", [check_name(new_name), key])


def delete_study(workspace: Workspace, name: str) -> None:
    """Deleting an embedded example only discards what was added to it."""
    with writing_study(workspace, name) as (db, key):
        db.execute("delete from studies where key = ?", [key])


def set_tags(workspace: Workspace, name: str, tree: str, depth: int, reasons: Sequence[str], note: str) -> None:
    """Replace the user's own tags on a tree. Tags credited to an author stay."""
    rows = [{"tree": tree, "depth": depth, "reason": reason, "note": note} for reason in reasons or [""]]
    with writing_study(workspace, name) as (db, key):
        db.execute("delete from tags where study = ? and tree = ? and depth = ? and author = ''", [key, tree, depth])
        if reasons or note:
            _insert(db, "tags", conform(rows, TAGS).assign(study=key))


def add_plan(workspace: Workspace, name: str, plan: Mapping[str, Any]) -> None:
    with writing_study(workspace, name) as (db, key):
        db.table("plans").insert({"study": key, "plan": json.dumps(plan)})


def study_key(db: Database, name: str) -> int | None:
    row = db.execute("select key from studies where name = ?", [name]).fetchone()
    return row[0] if row else None


@contextmanager
def writing_study(workspace: Workspace, name: str) -> Iterator[tuple[Database, int]]:
    """A write transaction on one study, and that study's key."""
    with workspace.write() as db:
        key = study_key(db, name)
        if key is None:
            if name not in EMBEDDED_STUDIES:
                raise VoirdireError(f"There is no stored study called “{name}”.")
            key = _write(db, EMBEDDED_STUDIES[name]())
        yield db, key
        db.execute("update studies set version = ? where key = ?", [uuid.uuid4().hex, key])


def _require_free(db: Database, name: str) -> None:
    if name in EMBEDDED_STUDIES or study_key(db, name) is not None:
        raise VoirdireError(f"There is already a study called “{name}”. Choose another name, or append to it.")


def _write(db: Database, study: Study) -> int:
    # The study's own row stays in place, because judges' links refer to it.
    [key] = db.execute(
        """insert into studies (name, about, version) values (?, ?, ?)
           on conflict (name) do update set about = excluded.about, version = excluded.version returning key""",
        [study.name, json.dumps(asdict(study.about)), uuid.uuid4().hex],
    ).fetchone()
    tables = {
        "trees": study.trees,
        "judges": pd.DataFrame(list(study.judges.items()), columns=["judge", "kind"]),
        "retired": study.retired,
        "tags": study.tags,
        "plans": pd.DataFrame({"plan": [json.dumps(plan) for plan in study.plans]}),
    }
    first_step = db.execute("select coalesce(max(key), 0) + 1 from steps").fetchone()[0]
    tables["steps"] = study.steps.assign(key=study.steps.index + first_step)
    for table, frame in tables.items():
        db.execute(f"delete from {table} where study = ?", [key])
        _insert(db, table, frame.assign(study=key))
    _insert(db, "judgments", study.judgments[list(RATING)].assign(step=study.judgments["step_row"] + first_step))
    return int(key)


def _insert(db: Database, table: str, frame: pd.DataFrame) -> None:
    # executemany is several times faster than insert_all, which matters at millions of judgments.
    statement = f"insert into {table} ({', '.join(frame.columns)}) values ({', '.join('?' * frame.shape[1])})"
    for start in range(0, len(frame), _ROWS_PER_BATCH):
        batch = frame.iloc[start : start + _ROWS_PER_BATCH]
        columns = [column.to_numpy(object, na_value=None).tolist() for _, column in batch.items()]
        db.conn.executemany(statement, zip(*columns, strict=True))


def _select(db: Database, schema: Schema, source: str, key: int) -> pd.DataFrame:
    cursor = db.execute(f"select {', '.join(schema)} from {source}", [key])
    batches = [conform([], schema)]
    while rows := cursor.fetchmany(_ROWS_PER_BATCH):
        batches.append(conform(pd.DataFrame(rows, columns=list(schema)), schema))
    return pd.concat(batches, ignore_index=True)


def _read(db: Database, key: int) -> Study:
    own = "where study = ? order by rowid"
    name, about = db.execute("select name, about from studies where key = ?", [key]).fetchone()
    steps = _select(db, {"key": ("int64", 0), **STEPS}, f"steps {own}", key)
    of_steps = "judgments where step in (select key from steps where study = ?) order by rowid"
    judgments = _select(db, {"step": ("int64", 0), **RATING}, of_steps, key)
    return Study(
        name=name,
        trees=_select(db, TREES, f"trees {own}", key),
        steps=steps,
        judgments=judgments.assign(step_row=np.searchsorted(steps["key"], judgments["step"])),
        judges=dict(db.execute(f"select judge, kind from judges {own}", [key]).fetchall()),
        about=About(**json.loads(about)),
        retired=_select(db, RETIRED, f"retired {own}", key),
        tags=_select(db, TAGS, f"tags {own}", key),
        plans=tuple(json.loads(plan) for (plan,) in db.execute(f"select plan from plans {own}", [key])),
    )

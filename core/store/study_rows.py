"""A study as rows of the workspace's tables, and back."""

import json
import uuid
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sqlite_utils import Database

from voirdire.core.arrays import Ints
from voirdire.core.frames import Schema, conform
from voirdire.core.store.workspace import naming_damage
from voirdire.core.studies.about import About
from voirdire.core.studies.integrity import check_study
from voirdire.core.studies.schema import RATING, RETIRED, STEPS, TAGS, TREES, TRUTHS
from voirdire.core.studies.study import Study

_ROWS_PER_BATCH, _ROWS_PER_STATEMENT = 20_000, 200


def write_study(db: Database, study: Study, arrived: float) -> int:
    """Put `study` in the place of any of its name, and return its key. New judgments get the time `arrived`."""
    # The study's own row stays in place, because judges' links refer to it.
    [key] = db.execute(
        """insert into studies (name, about, version) values (?, ?, ?)
           on conflict (name) do update set about = excluded.about, version = excluded.version returning key""",
        [study.name, json.dumps(study.about.to_dict()), uuid.uuid4().hex],
    ).fetchone()
    for table in ("trees", "steps", "judges", "retired", "tags", "truths", "plans"):
        db.execute(f"delete from {table} where study = ?", [key])
    tables = {
        "trees": study.trees[list(TREES)],
        "truths": study.truths,
        "judges": pd.DataFrame(list(study.judges.items()), columns=["judge", "kind"]),
        "retired": study.retired.fillna({"arrived": arrived}),
        "tags": study.tags,
        "plans": pd.DataFrame({"plan": [json.dumps(plan) for plan in study.plans]}),
    }
    for table, frame in tables.items():
        insert_rows(db, table, frame.assign(study=key))
    insert_judgments(db, study.judgments, insert_steps(db, key, study.steps), arrived)
    return int(key)


def insert_steps(db: Database, key: int, steps: pd.DataFrame) -> Ints:
    """Add `steps` to the study with `key`, and return their own keys."""
    step_keys = np.arange(len(steps)) + int(db.execute("select coalesce(max(key), 0) + 1 from steps").fetchone()[0])
    insert_rows(db, "steps", steps[list(STEPS)].assign(key=step_keys, study=key))
    return step_keys


def insert_judgments(db: Database, judgments: pd.DataFrame, step_keys: Ints, arrived: float) -> None:
    """Add `judgments`, each in the place of any by its judge on its step, criterion and variant.

    `step_keys` gives the stored key for each `step_row`. Judgments with no time of arrival get `arrived`.
    """
    rows = judgments[list(RATING)].fillna({"arrived": arrived})
    insert_rows(db, "judgments", rows.assign(step=step_keys[judgments["step_row"].to_numpy()]), "replace")


def insert_rows(db: Database, table: str, frame: pd.DataFrame, verb: str = "insert") -> None:
    """Add the rows of `frame` to `table`, whose columns bear the same names. `verb` is "insert" or "replace"."""
    # Each statement and each bound value takes time, so rows go in together, and a constant is bound once for all.
    alike = [name for name in frame.columns[1:] if frame[name].array[1:].equals(frame[name].array[:-1])]
    constants, others = _bindable(frame[alike][:1]), frame.drop(columns=alike)
    into = f"{verb} into {table} ({', '.join([*alike, *others])}) select {'?, ' * len(alike)} * from"
    row = f"({', '.join('?' * others.shape[1])})"
    for start in range(0, len(frame), _ROWS_PER_BATCH):
        cells = _bindable(others.iloc[start : start + _ROWS_PER_BATCH])
        for part in np.split(cells, range(_ROWS_PER_STATEMENT, len(cells), _ROWS_PER_STATEMENT)):
            db.conn.execute(f"{into} (values {', '.join([row] * len(part))})", [*constants.flat, *part.flat])


def _bindable(rows: pd.DataFrame) -> Any:
    return rows.to_numpy(object, na_value=np.nan)  # SQLite stores NaN as null


def read_part(db: Database, key: int, trees: Sequence[str] | None = None, words: bool = True) -> tuple[Study, Ints]:
    """The study with `key`, cut down to any `trees` that are named, and the stored key of each of its steps.

    Without `words`, the judgments come without their explanations.
    """
    [name] = db.execute("select name from studies where key = ?", [key]).fetchone()
    with naming_damage(f"study “{name}”"):
        study, step_keys = _read(db, key, name, trees, words)
        check_study(study)
    return study, step_keys


def _read(db: Database, key: int, name: str, trees: Sequence[str] | None, words: bool) -> tuple[Study, Ints]:
    given = {"key": key, "trees": json.dumps(trees)}
    own = "where study = :key"
    chosen = own if trees is None else f"{own} and tree in (select value from json_each(:trees))"
    steps = _select(db, {"key": ("int64", 0), **STEPS}, f"steps {chosen}", given)
    of_steps = f"judgments where step in (select key from steps {chosen})"
    wanted = {name: column for name, column in RATING.items() if words or name != "explanation"}
    judgments = _select(db, {"step": ("int64", 0), **wanted}, of_steps, given)
    [about] = db.execute("select about from studies where key = :key", given).fetchone()
    study = Study(
        name=name,
        trees=_select(db, TREES, f"trees {chosen}", given),
        steps=steps,
        judgments=judgments.assign(step_row=np.searchsorted(steps["key"], judgments["step"])),
        judges=dict(db.execute(f"select judge, kind from judges {own} order by rowid", given)),
        about=About.from_dict(json.loads(about)),
        retired=_select(db, RETIRED, f"retired {chosen}", given),
        truths=_select(db, TRUTHS, f"truths {chosen}", given),
        tags=_select(db, TAGS, f"tags {chosen}", given),
        plans=tuple(json.loads(plan) for (plan,) in db.execute(f"select plan from plans {own} order by rowid", given)),
    )
    return study, steps["key"].to_numpy()


def _select(db: Database, schema: Schema, source: str, given: dict[str, Any]) -> pd.DataFrame:
    cursor = db.execute(f"select {', '.join(schema)} from {source} order by rowid", given)
    batches = []
    while rows := cursor.fetchmany(_ROWS_PER_BATCH):
        batches.append(conform(pd.DataFrame(rows, columns=list(schema)), schema))
    return pd.concat(batches, ignore_index=True) if batches else conform([], schema)

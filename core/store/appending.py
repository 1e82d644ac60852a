"""Adding to a stored study. Only the trees concerned are read, and only new rows are written."""

import json
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sqlite_utils import Database

from voirdire.core.arrays import Ints
from voirdire.core.frames import records
from voirdire.core.judgments.judgment import Item, Judgment
from voirdire.core.store.studies import writing_study
from voirdire.core.store.study_rows import insert_judgments, insert_rows, insert_steps, read_part
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.adding import with_judgments
from voirdire.core.studies.aligning import at_stored_depths, with_stored_names
from voirdire.core.studies.joining import appended
from voirdire.core.studies.schema import JUDGMENT_KEY, TABLES
from voirdire.core.studies.step_view import StepView
from voirdire.core.studies.study import Study

# As in the index `trees_by_likeness`: names that look alike agree in this, and so do a few others.
_LIKE_TREES = """select tree from trees where study = ? and rtrim(ltrim(lower(tree), '0'), '.0') in
    (select rtrim(ltrim(lower(value), '0'), '.0') from json_each(?))"""
_DEPTHS = "select (select min(depth) from steps where study = :key), (select max(depth) from steps where study = :key)"


@dataclass(frozen=True)
class Appended:
    """`size` counts the trees, steps and judgments of the file; `warnings` are its own and those of the append."""

    size: dict[str, int]
    warnings: list[str]


def append_study(
    workspace: Workspace, name: str, new: Study, *, depth_given: bool = True, look_alikes: str | None = None
) -> Appended:
    """Add `new` to the study `name`, whole or not at all.

    Without `depth_given`, each tree lands at the depth where its steps are stored. `look_alikes` is "same" or
    "different", for names such as 1 and 1.0; with None they raise `NeedsDecision`.
    """
    with writing_study(workspace, name) as (db, key):
        names = json.dumps(new.trees["tree"].tolist())
        part, step_keys = read_part(db, key, [tree for (tree,) in db.execute(_LIKE_TREES, [key, names])])
        new, warnings = with_stored_names(part, new, look_alikes)
        if not depth_given:
            depths = [depth for depth in db.execute(_DEPTHS, {"key": key}).fetchone() if depth is not None]
            new, more = at_stored_depths(part, new, depths)
            warnings += more
        _store_additions(db, key, part, step_keys, appended(part, new))
    return Appended(new.size, [*new.about.warnings, *warnings])


def add_judgments(
    workspace: Workspace,
    name: str,
    judgments: Sequence[Judgment],
    seen: Mapping[Item, StepView],
    kind: str,
    identity: Mapping[str, Any] | None = None,
) -> None:
    """Add the `judgments` of a judge of this `kind`, each on a step as it was `seen`, to the study `name`.

    An answer replaces a stored failure, and never a stored answer. `identity` is all that decides the judge's answers,
    as JSON values; a judge who is stored with another is refused.
    """
    with writing_study(workspace, name) as (db, key):
        part, step_keys = read_part(db, key, sorted({judgment.item[0] for judgment in judgments}))
        _store_additions(db, key, part, step_keys, with_judgments(part, judgments, seen, kind, identity))


def _store_additions(db: Database, key: int, before: Study, step_keys: Ints, after: Study) -> None:
    """`after` holds the rows of `before` and then new ones, except that blanks are filled and failures replaced."""
    now = time.time()
    _fill(db, "trees", "study = :study and tree = :tree", before.trees, after.trees.assign(study=key))
    _fill(db, "steps", "key = :key", before.steps, after.steps.iloc[: len(step_keys)].assign(key=step_keys))
    for table in ("trees", "retired", "tags", "truths"):
        if len(added := getattr(after, table).iloc[len(getattr(before, table)) :]):
            insert_rows(db, table, added[list(TABLES[table])].fillna({"arrived": now}).assign(study=key))
    step_keys = np.concatenate([step_keys, insert_steps(db, key, after.steps.iloc[len(step_keys) :])])

    answered = pd.MultiIndex.from_frame(before.judgments.loc[before.judgments["failure"] == "", JUDGMENT_KEY])
    is_new = ~pd.MultiIndex.from_frame(after.judgments[JUDGMENT_KEY]).isin(answered)
    insert_judgments(db, after.judgments[is_new], step_keys, now)

    judges = [(key, judge, kind) for judge, kind in after.judges.items() if judge not in before.judges]
    db.conn.executemany("insert into judges (study, judge, kind) values (?, ?, ?)", judges)
    plans = [(key, json.dumps(plan)) for plan in after.plans[len(before.plans) :]]
    db.conn.executemany("insert into plans (study, plan) values (?, ?)", plans)
    db.execute("update studies set about = ? where key = ?", [json.dumps(after.about.to_dict()), key])


def _fill(db: Database, table: str, where: str, before: pd.DataFrame, after: pd.DataFrame) -> None:
    after = after.iloc[: len(before)]
    changed = after[after["metadata"] != before["metadata"]]
    db.conn.executemany(f"update {table} set metadata = :metadata where {where}", records(changed))

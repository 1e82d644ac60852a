"""Studies in the workspace. An embedded example is read from the package until something is written to it."""

from __future__ import annotations

import json
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import date
from typing import Any

import pandas as pd
from sqlite_utils import Database

from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_ANALYSES, EMBEDDED_STUDIES
from voirdire.core.frames import conform
from voirdire.core.store.jobs import follow_rename
from voirdire.core.store.study_rows import insert_rows, read_part, write_study
from voirdire.core.store.workspace import Workspace, check_name
from voirdire.core.studies.adding import truth_cells
from voirdire.core.studies.schema import JUDGE_KINDS, REVIEW, STEP_KEY, TAGS, TRUTHS, UNRECORDED_ARRIVAL
from voirdire.core.studies.study import Study, describe_size
from voirdire.core.words import listing


class Conflict(VoirdireError):
    """What the user set out to change has been changed by someone else, or in another tab, since they saw it."""


def _about(field: str) -> str:
    """SQL for one field of a study's description. A damaged one must not hide the other studies."""
    return f"case when json_valid(about) then json_extract(about, '$.{field}') end"


def study_versions(workspace: Workspace) -> dict[str, str]:
    """Every study's name, the one to open first, with a token that changes whenever the study does."""
    with workspace.read() as db:
        order = f"{_about('origin')} is 'ought' desc, key desc"
        stored = dict(db.execute(f"select name, version from studies order by {order}").fetchall())
    return stored | {name: "embedded" for name in EMBEDDED_STUDIES if name not in stored}


def study_with_id(workspace: Workspace, study_id: str) -> str | None:
    """The name of the newest study of a run's analyses that has this `study_id`."""
    with workspace.read() as db:
        row = db.execute(f"select name from studies where {_about('id')} = ? order by key desc", [study_id]).fetchone()
        untouched = [name for name in EMBEDDED_ANALYSES if study_key(db, name) is None]
    return row[0] if row else next((name for name in untouched if EMBEDDED_ANALYSES[name]().about.id == study_id), None)


def study_sizes(workspace: Workspace) -> pd.DataFrame:
    """A row a study, counted without reading the stored ones."""
    query = f"""select (select count(*) from trees where study = s.key),
        (select count(*) from steps where study = s.key),
        (select count(*) from judgments where step in (select key from steps where study = s.key)),
        {_about("credit")} from studies s where name = ?"""
    rows = []
    with workspace.read() as db:
        for name in study_versions(workspace):
            found = db.execute(query, [name]).fetchone()
            if found is None and name in EMBEDDED_STUDIES:
                found = (*EMBEDDED_STUDIES[name]().size.values(), EMBEDDED_STUDIES[name]().about.credit)
            if found:
                rows.append((name, describe_size({"trees": found[0], "steps": found[1]}), *found[2:]))
    return pd.DataFrame(rows, columns=["Study", "Holds", "Judgments", "Credit"])


def load_study(workspace: Workspace, name: str, *, words: bool = True) -> Study:
    """The stored or embedded study `name`. An analysis needs no `words`, the explanations that are most of its size."""
    with workspace.read() as db:
        if (key := study_key(db, name)) is not None:
            return read_part(db, key, words=words)[0]
    if name in EMBEDDED_STUDIES:
        return EMBEDDED_STUDIES[name]()
    raise VoirdireError(f"There is no study or file called “{name}”. Studies: {listing(study_versions(workspace))}.")


def save_study(workspace: Workspace, study: Study, *, overwrite: bool = False) -> None:
    """Store `study` under its name, which must be free unless `overwrite` is set."""
    if (name := check_name(study.name)) != study.name:
        study = replace(study, name=name)
    with workspace.write() as db:
        if not overwrite:
            _require_free(db, study.name)
        write_study(db, study, time.time())


def update_study(workspace: Workspace, name: str, change: Callable[[Study], Study]) -> Study:
    """Apply `change` to the study `name` in one transaction, so that a judgment arriving meanwhile is not lost.

    This rewrites the whole study. To add to one, see `appending`.
    """
    with writing_study(workspace, name) as (db, key):
        changed = replace(change(read_part(db, key)[0]), name=name)
        write_study(db, changed, time.time())
    return changed


def rename_study(workspace: Workspace, name: str, new_name: str) -> None:
    """Call the study `name` by `new_name`. Its judges' links, its jobs and its drafts stay valid."""
    with writing_study(workspace, name) as (db, key):
        _require_free(db, check_name(new_name))
        db.execute("update studies set name = ? where key = ?", [check_name(new_name), key])
        follow_rename(db, "study", name, check_name(new_name))
        theirs = "json_valid(draft) and json_extract(draft, '$.study') = ?"
        db.execute(f"update drafts set draft = json_set(draft, '$.study', ?) where {theirs}", [new_name.strip(), name])


def delete_study(workspace: Workspace, name: str) -> None:
    """Delete the study `name`, which also ends its collection. An embedded one loses only what was added to it."""
    with writing_study(workspace, name) as (db, key):
        db.execute("delete from studies where key = ?", [key])


def set_tags(
    workspace: Workspace,
    name: str,
    tree: str,
    depth: int,
    reasons: Sequence[str],
    note: str,
    shown: tuple[Sequence[str], str] | None = None,
) -> None:
    """Replace the user's own `reasons` and `note` on `tree` at `depth`. Tags credited to an author stay.

    `shown` is the reasons and the note that the user started from. If others have been stored since, the result is a
    `Conflict`, and no change.
    """
    rows = [{"tree": tree, "depth": depth, "reason": reason, "note": note} for reason in reasons or [""]]
    with writing_study(workspace, name) as (db, key):
        own = "from tags where study = ? and tree = ? and depth = ? and author = ''"
        stored = db.execute(f"select reason, note {own} order by rowid", [key, tree, depth]).fetchall()
        latest = ({reason for reason, _ in stored} - {""}, stored[0][1] if stored else "")
        if shown is not None and latest not in ((set(shown[0]), shown[1]), (set(reasons), note)):
            raise Conflict(
                f"The tags of “{tree}” were changed elsewhere, so yours were not saved. The stored reasons are now: "
                f"{listing(sorted(latest[0])) or 'none'}. The stored note is “{latest[1]}”."
            )
        db.execute(f"delete {own}", [key, tree, depth])
        if reasons or note:
            insert_rows(db, "tags", conform(rows, TAGS).assign(study=key))


def review_truth(workspace: Workspace, name: str, item: str, criterion: str, truth: bool | str | None) -> None:
    """Confirm or correct the `truth` of an `item` of the study `name` on a `criterion`. None undoes that."""
    with writing_study(workspace, name) as (db, key):
        if not db.table("trees").count_where("study = ? and tree = ?", [key, item]):
            raise VoirdireError(f"“{name}” no longer has “{item}”.")
        row = {"tree": item, "criterion": criterion, "source": REVIEW}
        db.execute("delete from truths where (tree, criterion, source, study) = (?, ?, ?, ?)", [*row.values(), key])
        if truth is not None:
            insert_rows(db, "truths", conform([row | truth_cells(truth)], TRUTHS).assign(study=key))


def set_prices(workspace: Workspace, name: str, prices: Mapping[str, float], per: str) -> None:
    """Keep the judges' `prices`, each `per` judgment or million tokens, with the study `name`."""
    with writing_study(workspace, name) as (db, key):
        change = "json_set(about, '$.prices', json(?), '$.price_per', ?)"
        db.execute(f"update studies set about = {change} where key = ?", [json.dumps(prices), per, key])


def judgments_before(workspace: Workspace, moment: float, trees: Sequence[str]) -> pd.DataFrame:
    """Every credence on a tree named as one of these `trees` that any study held before a `moment`."""
    query = """select tree, depth, steps.step, judge, credence from judgments join steps on judgments.step = steps.key
        where arrived <= ? and tree in (select value from json_each(?))"""
    with workspace.read() as db:
        rows = db.execute(query, [moment, json.dumps(trees)]).fetchall()
    return pd.DataFrame(rows, columns=[*STEP_KEY, "judge", "credence"])


def set_judge_kind(workspace: Workspace, name: str, judges: Sequence[str], kind: str) -> None:
    """Say that these `judges` of the study `name` are of `kind`: person, model, simulated or detective."""
    if kind not in JUDGE_KINDS:
        raise VoirdireError(f"“{kind}” is not a kind of judge. Choose one of: {listing(JUDGE_KINDS)}.")
    with writing_study(workspace, name) as (db, key):
        known = dict(db.execute("select judge, kind from judges where study = ?", [key]))
        if unknown := [judge for judge in judges if judge not in known]:
            raise VoirdireError(f"“{name}” has no judge called {listing(unknown)}. Its judges: {listing(known)}.")
        invited = {judge for (judge,) in db.execute("select judge from links where study = ?", [key])}
        if kind != "person" and (people := [judge for judge in judges if judge in invited]):
            raise VoirdireError(f"Only people judge through a link. First revoke the link of {listing(people)}.")
        rows = [(kind, key, judge) for judge in judges]
        db.conn.executemany("update judges set kind = ? where study = ? and judge = ?", rows)


def add_plan(workspace: Workspace, name: str, plan: Mapping[str, Any]) -> None:
    """Keep a frozen `plan` with the study `name`."""
    with writing_study(workspace, name) as (db, key):
        db.table("plans").insert({"study": key, "plan": json.dumps(plan)})


def withdraw_plan(workspace: Workspace, name: str, plan: Mapping[str, Any]) -> None:
    """Mark `plan` of the study `name` as withdrawn today. It stays on record."""
    withdrawn = json.dumps({**plan, "withdrawn": date.today().isoformat()})
    with writing_study(workspace, name) as (db, key):
        for row, stored in db.execute("select rowid, plan from plans where study = ?", [key]).fetchall():
            if json.loads(stored) == plan:
                db.execute("update plans set plan = ? where rowid = ?", [withdrawn, row])


def study_key(db: Database, name: str) -> int | None:
    """The key of the stored study `name`, if there is one."""
    row = db.execute("select key from studies where name = ?", [name]).fetchone()
    return row[0] if row else None


@contextmanager
def writing_study(workspace: Workspace, name: str) -> Iterator[tuple[Database, int]]:
    """A write transaction on the study `name`, and that study's key."""
    with workspace.write() as db:
        key = study_key(db, name)
        if key is None:
            if name not in EMBEDDED_STUDIES:
                raise VoirdireError(f"There is no stored study called “{name}”.")
            key = write_study(db, EMBEDDED_STUDIES[name](), UNRECORDED_ARRIVAL)
        yield db, key
        db.execute("update studies set version = ? where key = ?", [uuid.uuid4().hex, key])


def _require_free(db: Database, name: str) -> None:
    if name in EMBEDDED_STUDIES or study_key(db, name) is not None:
        raise VoirdireError(f"There is already a study called “{name}”. Choose another name, or append to it.")

"""Question sets in the workspace."""

import json
import uuid
from dataclasses import replace
from itertools import chain, count

from sqlite_utils import Database

from voirdire.core.documents import typed
from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_SETS
from voirdire.core.panels.questions import Question, QuestionSet, renumbered
from voirdire.core.store.references import names_by_id, new_id, stored_id
from voirdire.core.store.workspace import Workspace, check_name, naming_damage
from voirdire.core.words import listing


def set_versions(workspace: Workspace) -> dict[str, str]:
    """Every set's name, with a token that changes whenever the set does."""
    with workspace.read() as db:
        stored = db.execute("select name, version from question_sets order by key").fetchall()
    return dict.fromkeys(EMBEDDED_SETS, "embedded") | dict(stored)


def load_set(workspace: Workspace, name: str) -> QuestionSet:
    """The stored or embedded set with this `name`, or this id."""
    with workspace.read() as db:
        if stored := _read(db, name):
            return stored
    if name in EMBEDDED_SETS:
        return EMBEDDED_SETS[name]()
    raise VoirdireError(f"There is no question set or file called “{name}”. Sets: {listing(set_versions(workspace))}.")


def current_name(workspace: Workspace, question_set: QuestionSet) -> str:
    """What the `question_set`, which was loaded a while ago, is called now."""
    return names_by_id(workspace, "set").get(question_set.id, question_set.name)


def save_set(workspace: Workspace, new: QuestionSet, *, append: bool = False, overwrite: bool = False) -> QuestionSet:
    """Store a `new` set, with `overwrite` in place of the one of its name.

    Questions for splits that a stored set lacks join it; adding to a split needs `append`.
    """
    new = replace(new, name=check_name(new.name))
    with workspace.write() as db:
        if not (stored := _read(db, new.name)):
            _refuse_embedded(new.name)
        elif not overwrite:
            new = _joined(stored, new, append)
        new = replace(new, id=stored.id if stored else new_id())
        questions = json.dumps([question.to_dict() for question in new.questions])
        db.execute(
            "insert or replace into question_sets (id, name, credit, synthetic, questions, version) "
            "values (?, ?, ?, ?, ?, ?)",
            [new.id, new.name, new.credit, new.synthetic, questions, uuid.uuid4().hex],
        )
    return new


def save_dealt_set(workspace: Workspace, question_set: QuestionSet, seed: int = 0) -> QuestionSet:
    """Store a copy of the `question_set`, dealt with `seed` into the splits that it lacks, under a free name."""
    taken, stem = set_versions(workspace), f"{question_set.name[:90]}-split"
    name = next(name for name in chain([stem], (f"{stem}-{number}" for number in count(2))) if name not in taken)
    return save_set(workspace, replace(question_set.dealt(seed), name=name))


def rename_set(workspace: Workspace, name: str, new_name: str) -> None:
    """Give the set called `name` its `new_name`, in its runs and collaborators too."""
    new_name = check_name(new_name)
    with workspace.write() as db:
        _require_stored(db, name)
        if new_name in EMBEDDED_SETS or _read(db, new_name):
            raise VoirdireError(f"There is already a question set called “{new_name}”.")
        db.execute("update question_sets set name = ? where name = ?", [new_name, name])
        for table, column in (("collaborators", "record"), ("runs", "run")):
            db.execute(
                f"update {table} set {column} = json_set({column}, '$.set_name', ?) "
                f"where json_extract({column}, '$.set_name') = ?",
                [new_name, name],
            )
        db.execute("update runs set version = ?", [uuid.uuid4().hex])


def delete_set(workspace: Workspace, name: str) -> None:
    """Delete the set with this `name`. Runs keep their own copy of their questions, and collaborators stay usable."""
    with workspace.write() as db:
        _require_stored(db, name)
        db.execute("delete from question_sets where name = ?", [name])


def _refuse_embedded(name: str) -> None:
    if name in EMBEDDED_SETS:
        raise VoirdireError(f"“{name}” is an embedded question set, which cannot be changed. Use another name.")


def _require_stored(db: Database, name: str) -> None:
    if not db.table("question_sets").count_where("name = ?", [name]):
        _refuse_embedded(name)
        raise VoirdireError(f"There is no question set called “{name}”.")


def _read(db: Database, reference: str) -> QuestionSet | None:
    query = "select name, questions, credit, synthetic, id from question_sets where id = ?"
    if not (row := db.execute(query, [stored_id(db, "set", reference)]).fetchone()):
        return None
    with naming_damage(f"question set “{row[0]}”"):
        return QuestionSet(row[0], typed(tuple[Question, ...], json.loads(row[1])), row[2], bool(row[3]), row[4])


def _joined(stored: QuestionSet, new: QuestionSet, append: bool) -> QuestionSet:
    shared = sorted({q.split for q in stored.questions} & {q.split for q in new.questions})
    if shared and not append:
        raise VoirdireError(
            f"The set “{stored.name}” already has questions in: {listing(shared)}. "
            "Choose another name or split, or append to it."
        )
    present = {(q.split, q.context, q.text, q.candidates) for q in stored.questions}
    if repeated := [q.id for q in new.questions if (q.split, q.context, q.text, q.candidates) in present]:
        raise VoirdireError(f"The set “{stored.name}” already holds these questions: {listing(repeated)}.")
    questions = renumbered([*stored.questions, *new.questions])
    return replace(stored, questions=questions, synthetic=stored.synthetic or new.synthetic)

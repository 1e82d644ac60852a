"""Imported opinions leave their collaborator's record, where they hung on row ids, for a table keyed by content."""

import hashlib
import json
from typing import Any

from sqlite_utils import Database

STATEMENTS = (
    """create table opinions (collaborator text not null references collaborators on delete cascade,
        content text not null, question text not null, opinion text not null,
        primary key (collaborator, content, question))""",
)


def _content_key(question: dict[str, Any]) -> str:
    shown = [question.get("context", ""), question["text"], question["candidates"]]
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:24]


def _contents_by_id(db: Database, set_name: str) -> dict[str, str]:
    """From the stored set, or else from the copies that its runs hold."""
    of_runs = "select json_extract(run, '$.questions') from runs where json_extract(run, '$.set_name') = ?"
    lists = [
        *db.execute(of_runs, [set_name]),
        *db.execute("select questions from question_sets where name = ?", [set_name]),
    ]
    return {question["id"]: _content_key(question) for (text,) in lists for question in json.loads(text)}


def upgrade(db: Database) -> None:
    """An opinion whose question is nowhere in `db` is kept with no content, and so attaches to nothing."""
    for name, text in db.execute("select name, record from collaborators").fetchall():
        record = json.loads(text)
        if not record["opinions"]:
            continue
        contents = _contents_by_id(db, record["set_name"])
        rows = [(name, contents.get(key, ""), key, json.dumps(said)) for key, said in record.pop("opinions").items()]
        db.conn.executemany("insert into opinions values (?, ?, ?, ?)", rows)
        moved = json.dumps({**record, "format": 2, "imported": True})
        db.execute("update collaborators set record = ? where name = ?", [moved, name])

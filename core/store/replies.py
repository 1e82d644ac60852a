"""Models' cached replies, by the digest of all that each depends on."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from voirdire.core.store.workspace import Workspace

# Stands for the model of replies that were stored before the cache kept its name.
UNNAMED = "(unnamed)"
_MODEL = f"coalesce(nullif(json_extract(reply, '$.model'), ''), '{UNNAMED}')"


def cached_replies(workspace: Workspace, keys: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The stored fields of those `keys` that have a reply."""
    with workspace.read() as db:
        query = "select digest, reply from replies where digest in (select value from json_each(?))"
        return {key: json.loads(reply) for key, reply in db.execute(query, [json.dumps(list(keys))])}


def cache_replies(workspace: Workspace, replies: Mapping[str, Mapping[str, Any]]) -> None:
    """Store the fields of `replies` by their keys."""
    if replies:
        with workspace.write() as db:
            rows = [(key, json.dumps(reply)) for key, reply in replies.items()]
            db.conn.executemany("insert or replace into replies (digest, reply) values (?, ?)", rows)


def cache_sizes(workspace: Workspace) -> dict[str, int]:
    """The number of replies of each model."""
    with workspace.read() as db:
        query = f"select {_MODEL}, count(*) from replies group by 1 order by 2 desc"
        return dict(db.execute(query).fetchall())


def clear_cache(workspace: Workspace, model: str | None = None) -> int:
    """Forget the replies of one `model`, or of all, and return how many there were."""
    with workspace.write() as db:
        # A batch job that was given up still holds its responses, which would fill the cache again.
        if model is None:
            db.execute("delete from batch_requests where job in (select id from jobs where state = 'cancelled')")
        statement = f"delete from replies where ? is null or {_MODEL} = ?"
        return int(db.execute(statement, [model, model]).rowcount)

"""The endpoints that were added on a page, and the models that any endpoint last listed. No key is ever stored."""

import json
from collections.abc import Sequence

from voirdire.core.store.workspace import Workspace


def added_addresses(workspace: Workspace) -> dict[str, str]:
    """By the endpoint's name."""
    with workspace.read() as db:
        return dict(db.execute("select name, url from endpoints where url != '' order by name").fetchall())


def listed_models(workspace: Workspace) -> dict[str, list[str]]:
    """By the endpoint's name."""
    with workspace.read() as db:
        return {name: json.loads(models) for name, models in db.execute("select name, models from endpoints")}


def save_endpoint(workspace: Workspace, name: str, models: Sequence[str], address: str = "") -> None:
    """Keep the `models` that the endpoint `name` lists, and its `address` unless the settings give that."""
    with workspace.write() as db:
        db.execute("insert or replace into endpoints values (?, ?, ?)", [name, address, json.dumps(models)])


def delete_endpoint(workspace: Workspace, name: str) -> None:
    """Forget the endpoint `name`. Its cached replies stay."""
    with workspace.write() as db:
        db.execute("delete from endpoints where name = ?", [name])

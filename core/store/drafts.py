"""Trees that have been typed and not yet saved, each under a token of its own."""

import json
import time
from dataclasses import asdict, dataclass

from voirdire.core.documents import typed
from voirdire.core.store.workspace import Workspace, naming_damage
from voirdire.core.trees.outline import Outline


@dataclass
class Unsaved:
    """`base` is the stored tree that `outline` started from, None for a new one. `budget` is None until it is set."""

    study: str
    outline: Outline
    base: Outline | None = None
    budget: int | None = None


def keep_draft(workspace: Workspace, token: str, draft: Unsaved) -> None:
    """Store `draft` in the place of any other under `token`."""
    with workspace.write() as db:
        db.execute("replace into drafts values (?, ?, ?)", [token, json.dumps(asdict(draft)), time.time()])


def drop_draft(workspace: Workspace, token: str) -> None:
    """Forget the draft under `token`, if there is one."""
    with workspace.write() as db:
        db.execute("delete from drafts where token = ?", [token])


def load_drafts(workspace: Workspace) -> dict[str, Unsaved]:
    """Every draft by its token, the latest first."""
    with workspace.read() as db, naming_damage("draft of a tree"):
        rows = db.execute("select token, draft from drafts where json_valid(draft) order by updated desc")
        return {token: typed(Unsaved, json.loads(text)) for token, text in rows}

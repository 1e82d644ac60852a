"""Which step a judge sees next, and what becomes of the answer. Each call is one write transaction."""

import secrets
import time
import uuid
from dataclasses import asdict, dataclass

from sqlite_utils import Database

from voirdire.core.errors import VoirdireError
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees.step_view import StepView, views_of

# How long a step that was handed out counts toward its target. A later answer is still accepted.
RESERVED_SECONDS = 30 * 60

_NEXT_STEP = """
with seen as materialized (
    select tree, depth, step from assignments where study = :study and judge = :judge
    union select tree, depth, step from retired where study = :study and judge = :judge
    union select tree, depth, s.step from steps s join judgments j on j.step = s.key
        where s.study = :study and j.judge = :judge
), coverage as (
    select s.tree, s.depth, s.step,
        (select count(*) from seen where seen.tree = s.tree) as familiarity,
        (select count(*) from judgments j join judges who on who.study = :study and who.judge = j.judge
            where j.step = s.key and who.kind = 'person')
        + (select count(*) from assignments a where a.study = :study and a.is_open and a.issued > :recent
            and (a.tree, a.depth, a.step) = (s.tree, s.depth, s.step)) as covered
    from steps s
    where s.study = :study and s.claim != ''
        and not exists (select 1 from judgments j where j.step = s.key and j.judge = :judge)
        and not exists (select 1 from seen where seen.tree = s.tree and seen.depth != s.depth)
)
select tree, depth, step from coverage where covered < (select target from collections where study = :study)
order by familiarity, covered, random() limit 1
"""


class UnknownLink(VoirdireError):
    """The link was never issued for this study, or has been revoked."""


@dataclass(frozen=True)
class Task:
    """All that reaches a judge's browser. The ticket is random, since even a tree's name could be a hint."""

    ticket: str
    view: StepView
    wants_forced_choice: bool


@dataclass(frozen=True)
class Answer:
    credence: float
    explanation: str = ""
    contaminated: bool = False
    contamination_note: str = ""
    forced_choice: bool | None = None


def _judge(db: Database, study: int, token: str) -> str:
    row = db.execute("select judge from links where study = ? and token = ?", [study, token]).fetchone()
    if row is None:
        raise UnknownLink("This link is not valid. Ask the researcher for a new one.")
    return str(row[0])


def _current(db: Database, study: int, tree: str, depth: int, step: str) -> tuple[int | None, StepView | None]:
    rows = list(
        db.query("select * from steps where study = ? and tree = ? and depth = ? order by key", [study, tree, depth])
    )
    contexts = dict(db.execute("select tree, context from trees where study = ? and tree = ?", [study, tree]))
    found = [
        (row["key"], view) for row, view in zip(rows, views_of(rows, contexts), strict=True) if row["step"] == step
    ]
    return found[0] if found else (None, None)


def next_task(workspace: Workspace, study: int, token: str) -> Task | None:
    """The step that the judge has open, or else the neediest one from the tree that they know least."""
    with workspace.write() as db:
        who = {"study": study, "judge": _judge(db, study, token)}
        for held in list(
            db.query("select * from assignments where study = :study and judge = :judge and is_open", who)
        ):
            view = _current(db, study, held["tree"], held["depth"], held["step"])[1]
            if view == StepView.from_json(held["seen"]):
                return Task(held["ticket"], view, held["depth"] == 0)
        chosen = db.execute(_NEXT_STEP, {**who, "recent": time.time() - RESERVED_SECONDS}).fetchone()
        if chosen is None:
            return None
        view, ticket = _current(db, study, *chosen)[1], secrets.token_urlsafe(12)
        assert view
        assignment = [ticket, study, who["judge"], *chosen, view.to_json(), time.time()]
        db.execute("insert into assignments values (?, ?, ?, ?, ?, ?, ?, ?, 1, null)", assignment)
        return Task(ticket, view, chosen[1] == 0)


def submit(workspace: Workspace, study: int, token: str, ticket: str, answer: Answer) -> None:
    """A second submission of one ticket changes nothing. An answer on words since edited is kept as retired."""
    if not 0 <= answer.credence <= 100:
        raise VoirdireError("Give a number from 0 to 100.")
    with workspace.write() as db:
        judge = _judge(db, study, token)
        held = db.execute(
            """update assignments set is_open = 0 where ticket = ? and study = ? and judge = ? and is_open
               returning tree, depth, step, seen""",
            [ticket, study, judge],
        ).fetchone()
        if held is None:
            return
        tree, depth, step, seen = held
        if depth == 0 and answer.forced_choice is None:
            raise VoirdireError("Choose true or false too, even if it is a guess.")
        key, view = _current(db, study, tree, depth, step)
        rating = {"judge": judge, "arrived": time.time(), **asdict(answer)}
        db.execute("insert or ignore into judges values (?, ?, 'person')", [study, judge])
        if view == StepView.from_json(seen) and not db.table("judgments").count_where(
            "step = ? and judge = ?", [key, judge]
        ):
            db.table("judgments").insert({"step": key, **rating})
        else:
            db.table("retired").insert(
                {"study": study, "tree": tree, "depth": depth, "step": step, "seen": seen, **rating}
            )
        db.execute("update studies set version = ? where key = ?", [uuid.uuid4().hex, study])

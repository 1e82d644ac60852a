"""Which step a judge sees next: the neediest one, from the tree that they know least.

The table `queue` holds each step's count of judgments by people, so that the choice reads a few rows of an index and
not the study. An answer keeps it up to date; after any other change to the study it is made anew.
"""

import time
import uuid
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from sqlite_utils import Database

# How long a step that was handed out counts toward its target. A later answer is still accepted.
RESERVED_SECONDS = 30 * 60

# People are asked the study's first criterion.
_ASKED = "(select json_extract(about, '$.criteria[0].name') from studies where key = :study)"
_RUBRIC = _ASKED.replace(".name", ".rubric")
_FILL = f"""insert into queue (step, study, judged, shuffle)
select key, study, (
    select count(distinct j.judge) from judgments j cross join judges who on who.study = :study and who.judge = j.judge
    where j.step = s.key and who.kind = 'person' and j.failure = '' and j.criterion = {_ASKED}
), random() from steps s where study = :study and (claim != '' or {_RUBRIC} != '')"""
_UNLABELLED = """select s.tree, s.depth, s.step, 0, 0 from studies
cross join json_each(about, '$.samples') sample cross join json_each(sample.value, '$.chances') drawn
cross join steps s on s.study = studies.key and s.tree = drawn.key
where studies.key = :study and sample.key = :labels and not exists (select 1 from truths t
    where t.study = :study and t.tree = drawn.key and t.criterion = :labels and t.step = '') order by drawn.id"""
_RESERVED = """select tree, depth, step, count(*) from assignments indexed by open_assignments
where study = ? and is_open and issued > ? group by tree, depth, step"""
_WANTING = """select s.tree, s.depth, s.step, s.position, q.judged from {} where q.judged < :target and {}"""
_BY_NEED = _WANTING.format("queue q cross join steps s on s.key = q.step", "q.study = :study order by judged, shuffle")
_OF_TREE = _WANTING.format(
    "steps s cross join queue q on q.step = s.key", "s.study = :study and s.tree = :tree order by shuffle"
)
# What a judge has seen of a tree. A version that has been removed no longer keeps them from the others.
_SEEN = f"""with seen (depth, step, is_judged) as (
    select depth, step, 0 from assignments where study = :study and judge = :judge and tree = :tree
    union all select depth, step, 0 from retired where study = :study and tree = :tree and judge = :judge
    union all select depth, s.step, 1 from steps s cross join judgments j on j.step = s.key and j.judge = :judge
        where s.study = :study and s.tree = :tree and j.variant = '' and j.failure = '' and j.criterion = {_ASKED}
)
select seen.depth, seen.step, max(is_judged), coalesce(position, 0) from seen
left join steps s on s.study = :study and s.tree = :tree and s.depth = seen.depth and s.step = seen.step
where exists (select 1 from steps v where v.study = :study and v.tree = :tree and v.depth = seen.depth)
group by seen.depth, seen.step"""
_JUDGES_OF_VERSION = """select count(*) from (
    select judge from links cross join assignments a using (study, judge)
        where links.study = :study and a.tree = :tree and a.depth = :depth
    union select judge from steps s cross join judgments j on j.step = s.key cross join judges using (study, judge)
        where s.study = :study and s.tree = :tree and s.depth = :depth and kind = 'person')"""


class Step(NamedTuple):
    tree: str
    depth: int
    step: str
    position: int
    judged: int


@dataclass(frozen=True)
class _Acquaintance:
    """One judge's knowledge of one tree."""

    steps_seen: int
    depths: set[int]
    judged: set[str]
    furthest: int

    def allows(self, step: Step) -> bool:
        # Whoever saw a later step of a chain could not judge an earlier one blind.
        return self.depths <= {step.depth} and step.step not in self.judged and step.position >= self.furthest


def choose_step(db: Database, study: int, judge: str, labels: str | None = None) -> Step | None:
    """The next step for `judge` in the study with the key `study`, or None if none wants them.

    With `labels`, it is one of the next item that waits for its truth in the sample on that criterion.
    """
    [target] = db.execute("select target from collections where study = ?", [study]).fetchone()
    given = {"study": study, "judge": judge, "target": target, "labels": labels}
    reserved = {row[:3]: row[3] for row in db.execute(_RESERVED, [study, time.time() - RESERVED_SECONDS])}
    if labels is not None:
        taken_trees = {tree for tree, _, _ in reserved}
        return next((Step(*row) for row in db.execute(_UNLABELLED, given) if row[0] not in taken_trees), None)
    _refresh(db, study)

    @cache
    def known(tree: str) -> _Acquaintance:
        seen = db.execute(_SEEN, {**given, "tree": tree}).fetchall()
        judged = {step for _, step, is_judged, _ in seen if is_judged}
        return _Acquaintance(len(seen), {row[0] for row in seen}, judged, max((row[3] for row in seen), default=0))

    def covered(step: Step) -> int:
        return int(step.judged + reserved.get(step[:3], 0))

    def wants_judge(step: Step) -> bool:
        return covered(step) < target and known(step.tree).allows(step)

    best: tuple[int, int, str] | None = None
    for step in map(Step._make, db.execute(_BY_NEED, given)):
        if best and best[:2] <= (0, step.judged):
            break
        if wants_judge(step) and (best is None or (known(step.tree).steps_seen, covered(step)) < best[:2]):
            best = (known(step.tree).steps_seen, covered(step), step.tree)
    if best is None:
        return None
    given["tree"] = best[2]
    steps = [step for step in map(Step._make, db.execute(_OF_TREE, given)) if wants_judge(step)]
    # A judge stays with one version of a tree, so a newcomer goes to the one with the fewest.
    taken = {d: db.execute(_JUDGES_OF_VERSION, {**given, "depth": d}).fetchone()[0] for d in {s.depth for s in steps}}
    return min(steps, key=lambda step: (taken[step.depth], step.position, covered(step)))


def note_answer(db: Database, study: int, newly_judged: int | None) -> None:
    """Mark the `study` as changed by one answer. `newly_judged` is the key of a step that has gained a judge."""
    version = uuid.uuid4().hex
    db.execute("update queue set judged = judged + 1 where step = ?", [newly_judged])
    db.execute(
        """update collections set queued_version = ?
           where study = ? and queued_version = (select version from studies where key = study)""",
        [version, study],
    )
    db.execute("update studies set version = ? where key = ?", [version, study])


def _refresh(db: Database, study: int) -> None:
    stale = db.execute(
        """update collections set queued_version = version from studies
           where study = ? and key = study and queued_version != version""",
        [study],
    )
    if stale.rowcount:
        db.execute("delete from queue where study = ?", [study])
        db.execute(_FILL, {"study": study})

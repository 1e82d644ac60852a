"""Handing a step to a judge, and what becomes of the answer. `study` is a study's key, and `token` a judge's link."""

import json
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import pandas as pd
from sqlite_utils import Database

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.judgments.scales import Scale
from voirdire.core.store.checking import put_labels
from voirdire.core.store.queue import choose_step, note_answer
from voirdire.core.store.study_rows import read_part
from voirdire.core.store.workspace import Workspace, naming_damage
from voirdire.core.studies.about import About
from voirdire.core.studies.labels import label_scale
from voirdire.core.studies.quotes import verified
from voirdire.core.studies.rubrics import filled
from voirdire.core.studies.samples import shown_texts
from voirdire.core.studies.step_view import StepView, views_of
from voirdire.core.studies.study import Study
from voirdire.core.studies.truths import labels_of

Assignment = dict[str, Any]
_OF_A_PERSON = ("explanation", "contaminated", "contamination_note", "forced_choice")


class UnknownLink(VoirdireError):
    """The link was never issued for this study, or has been revoked."""


class Outcome(StrEnum):
    STORED = "stored"  # or a repeat of what is stored
    CORRECTED = "corrected"
    RETIRED = "retired"  # the step had been edited, so the answer is kept with the words that were shown
    DROPPED = "dropped"  # another answer stands, and the judge has gone on since
    TAKEN = "taken"  # somebody else gave the item its truth meanwhile


@dataclass(frozen=True)
class Task:
    """All that reaches a judge's browser. The ticket is random, since even a tree's name could be a hint.

    `answer` is the judge's own, if they gave one. Only their last answer `can_change`. Any `text` stands in for
    the `view`. The answer to a task that `is_label` becomes the item's truth, and is no judgment.
    The `verified` quotes were found in the tree's source text.
    """

    ticket: str
    view: StepView
    criterion: Criterion
    wants_forced_choice: bool
    answer: Judgment | None = None
    can_change: bool = True
    text: str = ""
    is_label: bool = False
    verified: frozenset[str] = frozenset()

    @property
    def question(self) -> str:
        return "Your answer" if self.text else self.criterion.wording or self.view.question

    def check(self, answer: Judgment) -> None:
        """Refuse an `answer` that the form does not allow, in words for the judge."""
        scale = self.criterion.scale
        if scale.options and answer.value not in scale.options.values():
            raise VoirdireError(f"Choose one of the {scale.noun}s.")
        if answer.value is None or not (scale.options or min(scale.span) <= answer.value <= max(scale.span)):
            raise VoirdireError(f"Give a number from {scale.span[0]:g} to {scale.span[1]:g}.")
        if self.wants_forced_choice and answer.forced_choice is None:
            raise VoirdireError("Choose true or false too, even if it is a guess.")


def next_task(workspace: Workspace, study: int, token: str) -> Task | None:
    """The step that the judge has open, or else a new one; None if no step wants them."""
    with workspace.read() as db:
        if task := _open_task(db, study, _judge(db, study, token)):
            return task
    with workspace.write() as db:
        judge = _judge(db, study, token)
        if task := _open_task(db, study, judge):
            return task
        # What they still hold has been edited. It can be answered, but is no longer kept from others.
        db.execute("update assignments set issued = 0 where study = ? and judge = ? and is_open", [study, judge])
        [labels] = db.execute("select labels from collections where study = ?", [study]).fetchone()
        if (step := choose_step(db, study, judge, labels)) is None:
            return None
        held = {"study": study, "judge": judge, "tree": step.tree, "depth": step.depth, "step": step.step}
        held["labels"], view = labels, _current(db, held)[1]
        assert view
        held |= {"ticket": secrets.token_urlsafe(12), "seen": view.to_json(), "issued": time.time(), "is_open": True}
        _insert(db, "assignments", held)
        return _task(db, held)


def task_of(workspace: Workspace, study: int, token: str, ticket: str) -> Task | None:
    """The step that this judge was handed under `ticket`, as they saw it; None if they never were."""
    with workspace.read() as db:
        held = _held(db, study, token, ticket)
        return _task(db, held) if held else None


def last_ticket(workspace: Workspace, study: int, token: str) -> str | None:
    """The ticket of the judge's last answer, which they may still correct."""
    with workspace.read() as db:
        return _last_ticket(db, study, _judge(db, study, token))


def submit(workspace: Workspace, study: int, token: str, ticket: str, answered: Callable[[Scale], Judgment]) -> Outcome:
    """Store what the judge `answered` on the scale of the task with `ticket`, or let it correct their last answer."""
    with workspace.write() as db:
        if (held := _held(db, study, token, ticket)) is None:
            return Outcome.DROPPED
        task = _task(db, held)
        task.check(answer := answered(task.criterion.scale))
        if task.is_label:
            return _label(db, held, task, answer)
        cells = replace(answer, judge=held["judge"], criterion=task.criterion.name).row(task.criterion.scale)
        if held["is_open"]:
            return _store(db, held, cells)
        if answer == task.answer:
            return Outcome.STORED
        if not task.can_change or not (place := _place_of_answer(db, held)):
            return Outcome.DROPPED
        changes = ", ".join(f"{name} = :{name}" for name in cells)
        db.execute(f"update {place[0]} set {changes} where rowid = :row", {**cells, "row": place[1]})
        note_answer(db, study, None)
        return Outcome.CORRECTED


def _judge(db: Database, study: int, token: str) -> str:
    row = db.execute("select judge from links where study = ? and token = ?", [study, token]).fetchone()
    if row is None:
        raise UnknownLink("This link is not valid. Ask the researcher for a new one.")
    return str(row[0])


def _held(db: Database, study: int, token: str, ticket: str) -> Assignment | None:
    query = "select * from assignments where ticket = ? and study = ? and judge = ?"
    return next(db.query(query, [ticket, study, _judge(db, study, token)]), None)


def _last_ticket(db: Database, study: int, judge: str) -> str | None:
    query = "select ticket from assignments where study = ? and judge = ? and answered order by answered desc limit 1"
    return next((str(ticket) for (ticket,) in db.execute(query, [study, judge])), None)


def _seen(text: str) -> StepView:
    with naming_damage("record of what a judge saw"):
        return StepView.from_json(text)


def _current(db: Database, held: Assignment) -> tuple[int | None, StepView | None]:
    """The key and the present view of an assignment's step, if it still exists."""
    # Sorted here: asked for the order of keys, SQLite would walk the whole study's steps at this depth.
    query = "select * from steps where study = :study and tree = :tree and +depth = :depth"
    rows = sorted(db.query(query, held), key=lambda row: row["key"])
    contexts = dict(db.execute("select tree, context from trees where study = :study and tree = :tree", held))
    views = zip(rows, views_of(rows, contexts), strict=True)
    return next(((row["key"], view) for row, view in views if row["step"] == held["step"]), (None, None))


def _open_task(db: Database, study: int, judge: str) -> Task | None:
    query = "select * from assignments indexed by open_assignments where study = ? and judge = ? and is_open"
    still_current = (h for h in list(db.query(query, [study, judge])) if _current(db, h)[1] == _seen(h["seen"]))
    return next((_task(db, held) for held in still_current), None)


def _task(db: Database, held: Assignment) -> Task:
    if held["labels"] is not None:
        return _label_task(db, held)
    [about] = db.execute("select about from studies where key = :study", held).fetchone()
    with naming_damage("study"):
        criterion = About.from_dict(json.loads(about)).criteria[0]
    scale = criterion.scale
    task = Task(held["ticket"], _seen(held["seen"]), criterion, scale.has_threshold and held["depth"] == 0)
    for (source,) in db.execute("select source from trees where study = :study and tree = :tree", held):
        task = replace(task, verified=verified(task.view.all_quotes, source))
    if criterion.rubric:
        part = _part(db, held)
        rows = part.step_rows(pd.DataFrame([held]))
        task = replace(task, text="".join(filled(part, rows[rows >= 0].tolist())))
    if held["is_open"]:
        return task
    if (place := _place_of_answer(db, held)) is None:
        return replace(task, can_change=False)
    [cells] = db.query(f"select * from {place[0]} where rowid = ?", place[1:])
    [value] = scale.values(pd.Series([cells[scale.column]])).tolist()
    answer = Judgment(value, **{name: cells[name] for name in _OF_A_PERSON})
    return replace(task, answer=answer, can_change=held["ticket"] == _last_ticket(db, held["study"], held["judge"]))


def _part(db: Database, held: Assignment) -> Study:
    """The tree of an assignment, on the criterion that it is about."""
    part = read_part(db, held["study"], [held["tree"]], words=False)[0]
    return part.on(next((one.label for one in part.about.criteria if one.name == held["labels"]), None))


def _label_task(db: Database, held: Assignment) -> Task:
    part = _part(db, held)
    scale, text = label_scale(part), "".join(shown_texts(part, list(part.trees["tree"])))
    task = Task(held["ticket"], _seen(held["seen"]), Criterion(scale=scale), False, text=text, is_label=True)
    if held["is_open"]:
        return task
    given = labels_of(part.truths[(part.truths["source"] == "people") & (part.truths["step"] == "")])
    answer = Judgment(scale.read(given.iat[0])) if held["answered"] and len(given) else None
    return replace(task, answer=answer, can_change=held["ticket"] == _last_ticket(db, held["study"], held["judge"]))


def _label(db: Database, held: Assignment, task: Task, answer: Judgment) -> Outcome:
    part = _part(db, held)
    if held["is_open"]:
        is_free = not part.is_checked.all()
        closing = "update assignments set is_open = 0, answered = ? where ticket = ?"
        db.execute(closing, [time.time() if is_free else None, held["ticket"]])
        if not is_free:
            return Outcome.TAKEN
    elif task.answer and answer.value == task.answer.value:
        return Outcome.STORED
    elif not task.can_change:
        return Outcome.DROPPED
    put_labels(db, held["study"], part, {held["tree"]: task.criterion.scale.words(answer.value or 0)})
    note_answer(db, held["study"], None)
    return Outcome.STORED if held["is_open"] else Outcome.CORRECTED


def _place_of_answer(db: Database, held: Assignment) -> tuple[str, int] | None:
    """The table and row of the answer to an assignment, which arrived at the very time when that was answered."""
    own = "judge = :judge and arrived = :answered"
    steps = "select key from steps where study = :study and tree = :tree"
    for table, rows in (("judgments", f"step in ({steps})"), ("retired", "study = :study and tree = :tree")):
        if found := db.execute(f"select rowid from {table} where {rows} and {own}", held).fetchone():
            return table, found[0]
    return None


def _insert(db: Database, table: str, row: dict[str, Any], verb: str = "insert") -> None:
    db.execute(f"{verb} into {table} ({', '.join(row)}) values ({', '.join(f':{name}' for name in row)})", row)


def _store(db: Database, held: Assignment, cells: dict[str, Any]) -> Outcome:
    rating = {**cells, "arrived": time.time()}
    db.execute("update assignments set is_open = 0, answered = ? where ticket = ?", [rating["arrived"], held["ticket"]])
    db.execute("insert or ignore into judges (study, judge, kind) values (:study, :judge, 'person')", held)
    key, view = _current(db, held)
    own = "select variant from judgments where step = ? and judge = ? and criterion = ? and failure = ''"
    variants = [variant for (variant,) in db.execute(own, [key, held["judge"], cells["criterion"]])]
    if view == _seen(held["seen"]) and "" not in variants:
        _insert(db, "judgments", {"step": key, **rating}, "replace")
        note_answer(db, held["study"], None if variants else key)
        return Outcome.STORED
    _insert(db, "retired", {name: held[name] for name in ("study", "tree", "depth", "step", "seen")} | rating)
    note_answer(db, held["study"], None)
    return Outcome.RETIRED

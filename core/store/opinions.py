"""Imported opinions, which belong to a question's content, and the collaborators that a set can seat."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sqlite_utils import Database

from voirdire.core.panels.opinions import UNASKED, Answers, Opinion
from voirdire.core.panels.questions import Question, QuestionSet
from voirdire.core.panels.scores import score
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.store.collaborators import Collaborator, find_collaborator, list_collaborators, require_free_name
from voirdire.core.store.workspace import Workspace, naming_damage
from voirdire.core.words import count

PANEL_SIZE = 3


def importing_as(workspace: Workspace, name: str) -> Collaborator:
    """The stored or new collaborator that opinions under this `name` go to. A model's name is refused."""
    if (stored := find_collaborator(workspace, name)) and stored.imported:
        return stored
    require_free_name(workspace, name)
    return Collaborator(name, imported=True)


def add_opinions(
    workspace: Workspace, question_set: QuestionSet, opinions: Mapping[str, Mapping[str, Opinion]]
) -> list[str]:
    """Store `opinions` on a `question_set`, by model and question's key, and return warnings.

    They join those that the model already has, on this set or others. One on the same question is replaced.
    """
    questions, warnings = question_set.by_key, []
    with workspace.write() as db:
        for name, new in opinions.items():
            collaborator, before = (
                importing_as(workspace, name),
                stored_opinions(workspace, name, question_set.questions),
            )
            after = [new.get(key, old) for key, old in zip(questions, before, strict=True)]
            record = replace(collaborator, set_name=question_set.name, report=_report(question_set, after)).to_record()
            db.table("collaborators").upsert({"name": name, "record": record}, pk="name")
            rows = {(questions[key].content_key, questions[key].id): json.dumps(o.to_dict()) for key, o in new.items()}
            if lost := _replace_rows(db, name, rows, question_set):
                warnings.append(f"{count(lost, 'earlier opinion')} of “{name}” gave way to different ones.")
    return warnings


def _replace_rows(db: Database, name: str, rows: Mapping[tuple[str, str], str], question_set: QuestionSet) -> int:
    """Write `rows`, by content and id, and count the different opinions that they displace.

    An opinion on the same content under an id that this set lacks is on the same question, renumbered.
    """
    in_set = {(question.content_key, question.id) for question in question_set.questions}
    by_content = {content: text for (content, _), text in rows.items()}
    stored = db.execute("select content, question, opinion from opinions where collaborator = ?", [name]).fetchall()
    displaced = [
        (content, key, text)
        for content, key, text in stored
        if (content, key) in rows or (content in by_content and (content, key) not in in_set)
    ]
    delete = "delete from opinions where collaborator = ? and content = ? and question = ?"
    db.conn.executemany(delete, [(name, content, key) for content, key, _ in displaced])
    db.conn.executemany("insert into opinions values (?, ?, ?, ?)", [(name, *key, text) for key, text in rows.items()])
    return sum(
        _parsed(text) != _parsed(rows.get((content, key), by_content[content])) for content, key, text in displaced
    )


def _parsed(text: str) -> Opinion:
    with naming_damage("table of imported opinions"):
        return Opinion.from_dict(json.loads(text))


def stored_opinions(workspace: Workspace, name: str, questions: Sequence[Question]) -> list[Opinion]:
    """The imported opinion of the collaborator with this `name` on each of the `questions`, or UNASKED.

    Where a set holds a question twice, each copy gets the opinion that was imported under its own id.
    """
    query = (
        "select content, question, opinion from opinions "
        "where collaborator = ? and content in (select value from json_each(?))"
    )
    found: dict[str, dict[str, str]] = defaultdict(dict)
    with workspace.read() as db:
        for content, key, text in db.execute(query, [name, json.dumps([q.content_key for q in questions])]):
            found[content][key] = text
    texts = (found[q.content_key].get(q.id) or next(iter(found[q.content_key].values()), None) for q in questions)
    return [_parsed(text) if text else UNASKED for text in texts]


def opinions_on(workspace: Workspace, question_set: QuestionSet) -> Answers:
    """For each imported collaborator that has any, its opinion on each question of the `question_set`, or UNASKED."""
    names = sorted(collaborator.name for collaborator in list_collaborators(workspace) if collaborator.imported)
    found = {name: stored_opinions(workspace, name, question_set.questions) for name in names}
    return {name: opinions for name, opinions in found.items() if any(opinion != UNASKED for opinion in opinions)}


def opinions_version(workspace: Workspace) -> str:
    """A token that changes whenever imported opinions do; "" where there are none."""
    with workspace.read() as db:
        size, last = db.execute("select count(*), max(rowid) from opinions").fetchone()
    ids = [collaborator.id for collaborator in list_collaborators(workspace) if collaborator.imported]
    return f"{size}-{last}-{'-'.join(sorted(ids))}" if size else ""


def _report(question_set: QuestionSet, opinions: Sequence[Opinion]) -> dict[str, Any]:
    asked = [pair for pair in zip(question_set.questions, opinions, strict=True) if pair[1].is_scored]
    explained = sum(opinion.explains for _, opinion in asked)
    report: dict[str, Any] = {"explained": explained / max(len(asked), 1), "asked": len(asked)}
    if dev := [(question, opinion) for question, opinion in asked if question.split == "dev" and question.right]:
        questions, answers = zip(*dev, strict=True)
        report["dev_questions"] = len(dev)
        report["dev_after"] = score(questions, answers)
        report["no_reading"] = score(questions, no_reading_baseline(question_set, questions))
    return report


def collaborators_for(workspace: Workspace, question_set: QuestionSet) -> list[Collaborator]:
    """Those made for the `question_set`, and those with imported opinions on it, in the order of their claim to a seat.

    Those that mostly explain themselves come first, since a detective has nothing else to check, and then the best on
    dev, where there were enough questions to tell. Test answers play no part.
    """
    opinions = opinions_on(workspace, question_set)
    found = [
        replace(member, report=_report(question_set, opinions[member.name])) if member.imported else member
        for member in list_collaborators(workspace)
        if (member.name in opinions if member.imported else member.set_name == question_set.name)
    ]

    def claim(member: Collaborator) -> tuple[bool, bool, float, float, str]:
        explained = member.report.get("explained", float(member.with_analysis))
        return explained < 0.5, *member.dev_rank, -explained, member.name

    return sorted(found, key=claim)


def default_panel(candidates: Sequence[Collaborator]) -> list[str]:
    """The first three `candidates`, of different base models where there are some, by name in alphabetical order.

    One whose imported opinions cover under half as many questions as another's would leave too few to compare on.
    """
    most = max((member.report.get("asked", 0) for member in candidates), default=0)
    candidates = [member for member in candidates if 2 * member.report.get("asked", most) >= most]
    firsts: dict[str, str] = {}
    for member in candidates:
        firsts.setdefault(member.model or member.name, member.name)
    return sorted(list(dict.fromkeys([*firsts.values(), *(member.name for member in candidates)]))[:PANEL_SIZE])

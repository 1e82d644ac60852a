"""Imported opinions, which belong to a question's content, and the collaborators that a set can seat."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from voirdire.core.panels.opinions import UNASKED, Answers, Opinion
from voirdire.core.panels.questions import Question, QuestionSet
from voirdire.core.panels.scores import score
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.store.collaborators import Collaborator, find_collaborator, list_collaborators, require_free_name
from voirdire.core.store.workspace import Workspace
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
    """Store `opinions` on a `question_set`, by model and question id, and return warnings.

    They join those that the model already has, on this set or others. One on the same question is replaced.
    """
    by_id, warnings = {question.id: question for question in question_set.questions}, []
    with workspace.write() as db:
        for name, new in opinions.items():
            collaborator = importing_as(workspace, name)
            before = dict(zip(by_id, stored_opinions(workspace, name, list(by_id.values())), strict=True))
            if changed := sum(before[key] not in (UNASKED, opinion) for key, opinion in new.items()):
                warnings.append(f"{count(changed, 'earlier opinion')} of “{name}” gave way to different ones.")
            report = _report(question_set, list({**before, **new}.values()))
            record = replace(collaborator, set_name=question_set.name, report=report).to_record()
            db.table("collaborators").upsert({"name": name, "record": record}, pk="name")
            rows = [(name, by_id[key].content_key, key, json.dumps(said.to_dict())) for key, said in new.items()]
            # A copy of the question under an id that this set lacks is the same question, renumbered.
            db.conn.executemany(
                "delete from opinions where collaborator = ? and content = ? "
                "and question not in (select value from json_each(?))",
                [(name, content, json.dumps(ids)) for content, ids in _ids_by_content(by_id, new).items()],
            )
            db.conn.executemany("insert or replace into opinions values (?, ?, ?, ?)", rows)
    return warnings


def _ids_by_content(by_id: Mapping[str, Question], new: Mapping[str, Opinion]) -> dict[str, list[str]]:
    ids: dict[str, list[str]] = {by_id[key].content_key: [] for key in new}
    for key, question in by_id.items():
        ids.get(question.content_key, []).append(key)
    return ids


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
    return [Opinion.from_dict(json.loads(text)) if text else UNASKED for text in texts]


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
    report: dict[str, Any] = {"explained": explained / max(len(asked), 1)}
    if dev := [(question, opinion) for question, opinion in asked if question.split == "dev" and question.right]:
        questions, answers = zip(*dev, strict=True)
        report["dev_questions"] = len(dev)
        report["dev_after"] = score(questions, answers)
        report["no_reading"] = score(questions, no_reading_baseline(question_set, questions))
    return report


def collaborators_for(workspace: Workspace, question_set: QuestionSet) -> list[Collaborator]:
    """Those made for the `question_set`, and those with imported opinions on it, in the order of their claim to a seat.

    Those that mostly explain themselves come first, since a detective has nothing else to check, and then the best on
    dev. Test answers play no part.
    """
    opinions = opinions_on(workspace, question_set)
    found = [
        replace(member, report=_report(question_set, opinions[member.name])) if member.imported else member
        for member in list_collaborators(workspace)
        if (member.name in opinions if member.imported else member.set_name == question_set.name)
    ]

    def claim(member: Collaborator) -> tuple[bool, float, float, str]:
        explained = member.report.get("explained", float(member.with_analysis))
        return explained < 0.5, -(member.dev_f1 or 0), -explained, member.name

    return sorted(found, key=claim)


def default_panel(candidates: Sequence[Collaborator]) -> list[str]:
    """The first three `candidates`, of different base models where there are some, by name in alphabetical order."""
    firsts: dict[str, str] = {}
    for member in candidates:
        firsts.setdefault(member.model or member.name, member.name)
    return sorted(list(dict.fromkeys([*firsts.values(), *(member.name for member in candidates)]))[:PANEL_SIZE])

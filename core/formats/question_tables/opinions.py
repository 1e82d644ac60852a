"""Opinions that were made elsewhere: a table of question, model, answer and analysis."""

import re
from collections import defaultdict

import pandas as pd

from voirdire.core.formats.contents import Opinions
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.question_tables.answers import read_answers
from voirdire.core.formats.question_tables.splits import stated_splits
from voirdire.core.formats.table import Expected, Table, read_table
from voirdire.core.formats.tables.columns import Aliases, Columns, known_headers
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import QuestionSet

ROLES: Aliases = {
    "question": "question_id id qid item",
    "model": "collaborator system model_name",
    "answer": "prediction choice response",
    "analysis": "explanation rationale reason reasoning",
    "split": "",
}


def opinion_table(source: Source, options: ImportOptions) -> Table:
    """The cells of `source`, on the sheet that the `options` name."""
    return read_table(source, Expected(known_headers(ROLES, options.mapping)), options.sheet)


def _question_keys(columns: Columns, question_set: QuestionSet, options: ImportOptions) -> pd.Series:
    questions, by_id, by_text = question_set.by_key, defaultdict(list), defaultdict(list)
    for key, question in questions.items():
        by_text[question.text].append(key)
        # Version 0.2.0 stored an id that started again in another split as 1~2.
        for name in {question.id, re.sub(r"~\d+$", "", question.id)}:
            by_id[name].append(key)

    def meant(name: str, split: str) -> list[str]:
        keys = [key for key in by_id.get(name) or by_text[name] if split in ("", questions[key].split)]
        is_in_one_split = len({questions[key].split for key in keys}) == 1
        return [name] if is_in_one_split and name in keys else keys

    splits = stated_splits(columns, options)
    keys = pd.Series(map(meant, columns.text("question"), splits), splits.index, dtype=object)
    within = " in that split" if (splits != "").any() else ""
    unknown = f"is not the id or text of a question of “{question_set.name}”{within}"
    columns.refuse(keys.map(len) == 0, "question", unknown)
    found = keys.map(lambda own: list(dict.fromkeys(questions[key].split for key in own)))
    if (is_open := found.map(len) > 1).any():
        doubt = f"could be a question in {' or in '.join(found[is_open].iat[0])}, so its split must be given"
        columns.refuse(is_open, "question", doubt, "split")
    columns.refuse(
        keys.map(len) > 1, "question", "fits several questions of one split. Give the text for an id, or the reverse"
    )
    return keys.str[0]


def read_opinions(table: Table, question_set: QuestionSet, options: ImportOptions) -> tuple[Opinions, list[str]]:
    """The opinions in `table` on the `question_set`, as the `options` steer it, and warnings.

    A question is named by its id or its text. Where that could mean several, its split must be given.
    """
    table = table.noting()
    columns = Columns.recognise(table, ROLES, options.mapping)
    columns.require("question", "model", "answer")
    models, ids = columns.text("model"), _question_keys(columns, question_set, options)
    columns.refuse(models == "", "model", "is blank")
    columns.refuse(ids.to_frame("id").assign(model=models).duplicated(), "question", "has two opinions of one model")
    answers = read_answers(columns, {row: question_set.by_key[key].candidates for row, key in ids.items()}, options)
    opinions: dict[str, dict[str, Opinion]] = defaultdict(dict)
    for row, analysis, raw in zip(ids.index, columns.text("analysis"), columns.text("answer"), strict=True):
        positions = answers.get(row, ())
        failure = "" if len(positions) == 1 else "hedged between answers" if positions else "no answer found"
        answer = None if failure else positions[0]
        opinions[models[row]][ids[row]] = Opinion(answer, explanation=analysis, raw=raw, failure=failure)
    return dict(opinions), table.warnings

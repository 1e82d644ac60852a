"""Opinions that were made elsewhere: a table of question, model, answer and analysis."""

from collections import defaultdict

from voirdire.core.formats.contents import Opinions
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.question_tables.answers import read_answers
from voirdire.core.formats.table import Expected, Table, read_table
from voirdire.core.formats.tables.columns import Aliases, Columns, known_headers
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import QuestionSet

ROLES: Aliases = {
    "question": "question_id id qid item",
    "model": "collaborator system model_name",
    "answer": "prediction choice response",
    "analysis": "explanation rationale reason reasoning",
}


def opinion_table(source: Source, options: ImportOptions) -> Table:
    """The cells of `source`, on the sheet that the `options` name."""
    return read_table(source, Expected(known_headers(ROLES, options.mapping)), options.sheet)


def read_opinions(table: Table, question_set: QuestionSet, options: ImportOptions) -> tuple[Opinions, list[str]]:
    """The opinions in `table` on the `question_set`, as the `options` steer it, and warnings.

    A question is named by its id, or by its text if that is unique.
    """
    table = table.noting()
    columns = Columns.recognise(table, ROLES, options.mapping)
    columns.require("question", "model", "answer")
    by_text = defaultdict(list)
    for question in question_set.questions:
        by_text[question.text].append(question)
    known = {text: found[0] for text, found in by_text.items() if len(found) == 1}
    known |= {question.id: question for question in question_set.questions}
    named, models = columns.text("question"), columns.text("model")
    columns.refuse(~named.isin(known), "question", f"is not the id or text of one question in “{question_set.name}”")
    columns.refuse(models == "", "model", "is blank")
    ids = named.map(lambda name: known[name].id)
    columns.refuse(ids.to_frame("id").assign(model=models).duplicated(), "question", "has two opinions of one model")

    answers = read_answers(columns, {row: known[name].candidates for row, name in named.items()}, options)
    opinions: dict[str, dict[str, Opinion]] = defaultdict(dict)
    for row, analysis, raw in zip(named.index, columns.text("analysis"), columns.text("answer"), strict=True):
        positions = answers.get(row, ())
        failure = "" if len(positions) == 1 else "hedged between answers" if positions else "no answer found"
        answer = None if failure else positions[0]
        opinions[models[row]][ids[row]] = Opinion(answer, explanation=analysis, raw=raw, failure=failure)
    return dict(opinions), table.warnings

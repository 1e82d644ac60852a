"""A table of multiple-choice questions: the project's own format, MMLU's, or SemEval's."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.answers import read_answers
from voirdire.core.formats.columns import Aliases, Columns, known_headers
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.semeval import is_semeval, read_semeval
from voirdire.core.formats.source import Source
from voirdire.core.formats.splits import splits_of_rows
from voirdire.core.formats.table import Table, header_key, read_table
from voirdire.core.panels.questions import LETTERS, Question
from voirdire.core.words import listing

ROLES: Aliases = {
    "question": "prompt query stem question_text",
    "choices": "options candidates answers alternatives",
    "answer": "correct correct_answer answer_key key label gold target",
    "id": "question_id qid idx",
    "context": "passage introduction background article",
    "analysis": "rationale explanation reason reasoning solution",
    "split": "set partition",
}
_CHOICE_COLUMN = re.compile(r"(?:(?:choice|option|answer|candidate|opt?|ending)s?)([a-z]|\d{1,2})|([a-z]|\d{1,2})")
_MMLU_HEADER = ["question", "A", "B", "C", "D", "answer"]


def question_table(source: Source | pd.DataFrame, options: ImportOptions) -> Table:
    known = known_headers(ROLES, options.mapping)
    table = read_table(source, known, options.sheet)
    if table.grid is not None and table.grid.shape[1] == len(_MMLU_HEADER):
        rows = table.grid[(table.grid != "").sum(axis=1) > 2]
        if len(rows) and rows.iloc[0, -1].upper() in tuple("ABCD") and header_key(rows.iloc[0, 0]) not in known:
            return Table(table.name, rows.set_axis(_MMLU_HEADER, axis=1), table.warnings)
    return table


def read_questions(table: Table, options: ImportOptions, file_split: str | None) -> tuple[list[Question], list[str]]:
    """The questions, and warnings. `file_split` is what the file's name suggests."""
    table = replace(table, warnings=list(table.warnings))
    if is_semeval(table, options) and not _choice_columns(list(table.cells)):
        return read_semeval(table, options, file_split), table.warnings
    columns = Columns.recognise(table, ROLES, options.mapping)
    columns.require("question")
    columns.refuse(columns.text("question") == "", "question", "is blank")
    choices, choice_columns = _choices(columns)
    if ignored := [name for name in columns.unused if name not in choice_columns]:
        table.warnings.append(f"Columns that were not used: {listing(ignored)}.")
    answers = read_answers(columns, choices, options)
    if unanswered := len(choices) - len(answers):
        table.warnings.append(f"{unanswered:,} of {len(choices):,} questions have no answer, and cannot be scored.")
    splits = splits_of_rows(columns, options, file_split)
    text = {role: columns.text(role).to_dict() for role in ("id", "question", "context", "analysis")}
    repeated = pd.DataFrame({"id": columns.text("id"), "split": splits}).duplicated() & (columns.text("id") != "")
    columns.refuse(repeated, "id", "is the id of an earlier question too")
    questions = [
        Question(
            id=text["id"][row] or f"{splits[row]}-{number}",
            text=text["question"][row],
            candidates=tuple(candidates),
            right=answers.get(row) or None,
            context=text["context"][row],
            analysis=text["analysis"][row],
            split=splits[row],
        )
        for number, (row, candidates) in enumerate(choices.items(), 1)
        if answers.get(row) != () or options.decisions["bad_answers"] != "skip"
    ]
    return questions, table.warnings


def _choice_columns(names: Sequence[str]) -> list[str]:
    """Columns such as A, B, C or option_1, option_2, in their own order."""
    marks = []
    for name in names:
        key = header_key(name)
        if key not in ("choices", "options", "answers", "candidates") and (found := _CHOICE_COLUMN.fullmatch(key)):
            mark = found[1] or found[2]
            marks.append((int(mark) if mark.isdigit() else LETTERS.index(mark.upper()) + 1, name))
    marks.sort()
    if len(marks) < 2 or marks[0][0] > 1:
        return []
    if [number for number, _ in marks] != list(range(marks[0][0], marks[0][0] + len(marks))):
        raise VoirdireError(f"The choice columns skip or repeat one: {listing(name for _, name in marks)}.")
    return [name for _, name in marks]


def _choices(columns: Columns) -> tuple[dict[int, Sequence[str]], list[str]]:
    table = columns.table
    names = [columns.of_role["choices"]] if "choices" in columns else _choice_columns(columns.unused)
    if not names:
        found = listing(table.cells, 20)
        raise NeedsDecision(
            f"{table.name} has no list of choices, nor columns such as A, B, C. It has: {found}.", "map"
        )
    choices: dict[int, Sequence[str]] = {}
    for row, cells in zip(table.cells.index, table.cells[names].to_numpy().tolist(), strict=True):
        texts = _listed(cells[0]) if "choices" in columns else cells
        while texts and not texts[-1]:
            texts.pop()
        if not 2 <= len(texts) <= len(LETTERS) or "" in texts:
            column = names[min(len(names) - 1, [*texts, ""].index(""))]
            raise VoirdireError(f"{table.place(row, column)}: a question needs 2 to 26 choices, with no gap in them.")
        choices[row] = _without_letters(texts)
    return choices, names


def _listed(cell: str) -> list[str]:
    """A JSON or Python list, an object by letter, or choices separated by bars or line breaks."""
    if not cell.startswith(("[", "{")) or not cell.endswith(("]", "}")):
        return [part.strip() for part in re.split(r"\n" if "\n" in cell else r"\|", cell)]
    items: Any
    try:
        items = json.loads(cell, parse_float=str, parse_int=str)
    except (ValueError, RecursionError):
        try:
            items = ast.literal_eval(cell)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return []
    if isinstance(items, dict):
        items = items.get("text") or [items[key] for key in sorted(items, key=lambda key: str(key).zfill(2))]
    if not isinstance(items, list):
        return []
    texts = [item.get("text") if isinstance(item, dict) else item for item in items]
    return ["" if text is None else str(text).strip() for text in texts]


def _without_letters(choices: list[str]) -> list[str]:
    marked = [
        re.fullmatch(rf"\(?{letter}(?:\)|[.:]\s)\s*(.+)", c, re.I | re.S)
        for letter, c in zip(LETTERS, choices, strict=False)
    ]
    return [found[1] for found in marked if found] if all(marked) else choices

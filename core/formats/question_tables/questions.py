"""A table of multiple-choice questions: the project's own format, MMLU's, or SemEval's."""

import ast
import json
import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import pandas as pd

from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.question_tables.answers import read_answers
from voirdire.core.formats.question_tables.semeval import is_semeval, read_semeval
from voirdire.core.formats.question_tables.splits import splits_of_rows
from voirdire.core.formats.table import Expected, Table, header_key, read_table
from voirdire.core.formats.tables.columns import Aliases, Columns, header_keys, known_headers
from voirdire.core.formats.tables.metadata import metadata_of_rows
from voirdire.core.panels.questions import LETTERS, Question, without_letters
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
# Texts, numbers, words and marks. `array` and `dtype=…` match nothing, so they drop out.
_PYTHON_TOKEN = re.compile(r"""array(?=\()|dtype=[^)]*|('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[\w.+-]+|\S)""")
_MMLU_HEADER = ["question", "A", "B", "C", "D", "answer"]


def question_table(source: Source | pd.DataFrame, options: ImportOptions) -> Table:
    """The cells of `source`, on the sheet that the `options` name. MMLU's files are given a header."""
    known = known_headers(ROLES, options.mapping)
    whole = header_keys("choices", ROLES["choices"], header_key(options.mapping.get("choices", "")))
    table = read_table(source, Expected(known, whole), options.sheet)
    if table.grid is not None and len(table.grid.columns) == len(_MMLU_HEADER):
        rows = table.grid.set_axis(_MMLU_HEADER, axis=1)
        rows = rows[(rows != "").sum(axis=1) > 2]
        if len(rows) and rows.iloc[0, -1].upper() in tuple("ABCD") and header_key(rows.iloc[0, 0]) not in known:
            return Table(table.name, rows, table.warnings)
    return table


def read_questions(table: Table, options: ImportOptions, file_split: str | None) -> tuple[list[Question], list[str]]:
    """The questions in `table` as the `options` steer it, and warnings. `file_split` is from the file's name."""
    table = table.noting()
    if is_semeval(table, options) and not _choice_columns(list(table.cells)):
        return read_semeval(table, options, file_split), table.warnings
    columns = Columns.recognise(table, ROLES, options.mapping)
    columns.require("question")
    columns.refuse(columns.text("question") == "", "question", "is blank")
    choices, labels, choice_columns = _choices(columns)
    metadata = metadata_of_rows(table, [name for name in columns.unused if name not in choice_columns])
    answers = read_answers(columns, choices, options, labels)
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
            metadata=metadata.get(row, {}),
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


def _choices(columns: Columns) -> tuple[dict[int, Sequence[str]], dict[int, Sequence[str]], list[str]]:
    """By row, the choices and any labels of their own; and the columns that hold them."""
    table = columns.table
    names = [columns.of_role["choices"]] if "choices" in columns else _choice_columns(columns.unused)
    if not names:
        found = listing(table.cells, 20)
        raise NeedsDecision(
            f"{table.name} has no list of choices, nor columns such as A, B, C. It has: {found}.", "map"
        )
    choices: dict[int, Sequence[str]] = {}
    labels: dict[int, Sequence[str]] = {}
    for row, cells in zip(table.cells.index, table.cells[names].to_numpy().tolist(), strict=True):
        texts, labels[row] = _labelled_choices(cells[0]) if "choices" in columns else (cells, [])
        if not texts:
            raise VoirdireError(f"{table.place(row, names[0])} cannot be read as a list of choices.")
        while texts and not texts[-1]:
            texts.pop()
        if not 2 <= len(texts) <= len(LETTERS) or "" in texts:
            column = names[min(len(names) - 1, [*texts, ""].index(""))]
            raise VoirdireError(f"{table.place(row, column)}: a question needs 2 to 26 choices, with no gap in them.")
        choices[row] = without_letters(texts)
    return choices, labels, names


def listed_choices(cell: str) -> list[str]:
    """The choices in a `cell`: a list, an object by label, or texts separated by bars or line breaks."""
    return _labelled_choices(cell)[0]


def _parsed(cell: str) -> Any:
    """JSON, or what Python or NumPy prints; None for anything else."""
    with suppress(ValueError, RecursionError):
        return json.loads(cell, parse_float=str, parse_int=str)
    # NumPy puts no commas between items, and Python would join such texts into one.
    tokens, spelt = [token for token in _PYTHON_TOKEN.findall(cell) if token], ""
    tokens = [token for token, after in zip(tokens, [*tokens[1:], ""], strict=True) if (token, after) != (",", ")")]
    for before, token in zip(["[", *tokens], tokens, strict=False):
        spelt += f",{token}" if before not in "[({,:" and token not in "])},:" else token
    with (
        suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError),
        warnings.catch_warnings(action="ignore"),
    ):
        return ast.literal_eval(spelt)
    return None


def _labelled_choices(cell: str) -> tuple[list[str], list[str]]:
    """The choices, and their own labels if they have any."""
    if not cell.startswith(("[", "{", "array(")) or not cell.endswith(("]", "}", ")")):
        return [part.strip() for part in re.split(r"\n" if "\n" in cell else r"\|", cell)], []
    items, labels = _parsed(cell), list[Any]()
    if isinstance(items, dict) and "text" in items:
        items, labels = items["text"], items.get("label") or []
    elif isinstance(items, dict):
        labels = sorted(items, key=lambda key: str(key).zfill(2))
        items = [items[key] for key in labels]
    if not isinstance(items, list) or not isinstance(labels, list):
        return [], []
    labels = labels or [item["label"] for item in items if isinstance(item, dict) and "label" in item]
    texts = [item.get("text") if isinstance(item, dict) else item for item in items]
    names = [str(label).strip() for label in labels] if len(labels) == len(texts) else []
    return ["" if text is None else str(text).strip() for text in texts], names

"""SemEval-2024 Task 5: one row a candidate, grouped here into multiple-choice questions."""

import pandas as pd

from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.question_tables.splits import splits_of_rows
from voirdire.core.formats.table import Table, header_key
from voirdire.core.formats.tables.columns import Aliases, Columns
from voirdire.core.formats.tables.metadata import metadata_of_rows
from voirdire.core.panels.questions import NONE_OF_THE_ABOVE, Question, without_letters

ROLES: Aliases = dict.fromkeys(
    ("question", "answer", "label", "analysis", "complete_analysis", "explanation", "idx", "split"), ""
)


def is_semeval(table: Table, options: ImportOptions) -> bool:
    """Whether `table` has a row for each candidate, under its own headers or those that the `options` map."""
    keys = {header_key(name) for name in (*table.cells, *options.mapping)}
    has_choices = bool(keys & {"choices", "options", "candidates", "answers", "alternatives"})
    return {"question", "answer"} <= keys and bool(keys & {"idx", "label"}) and not has_choices


def read_semeval(table: Table, options: ImportOptions, file_split: str | None) -> list[Question]:
    """The questions in `table`, as the `options` steer it. `file_split` is what the file's name suggests."""
    columns = Columns.recognise(table, ROLES, options.mapping)
    columns.require("question", "answer", "idx")
    for role in ("question", "answer", "idx"):
        columns.refuse(columns.text(role) == "", role, "is blank")
    rows = pd.DataFrame({role: columns.text(role) for role in ROLES})
    rows = rows.assign(label=columns.yes_or_no("label"), split=splits_of_rows(columns, options, file_split))
    columns.refuse(rows.duplicated(["split", "idx"]), "idx", "is the idx of an earlier row too")

    metadata, questions = metadata_of_rows(table, columns.unused), []
    same_words = rows["question"].str.replace(r"\s+", " ", regex=True)
    for (split, _), group in rows.groupby(["split", same_words], sort=False):
        labelled = group["label"].notna()
        if labelled.any():
            columns.refuse(~labelled, "label", "is blank, though other rows of its question have a label")
        is_right = group["label"].fillna(False).tolist()
        right = tuple(position for position, label in enumerate(is_right) if label) or (len(group),)
        analyses = [*group["analysis"][is_right], *group["complete_analysis"], " ".join(group["analysis"].unique())]
        questions.append(
            Question(
                id=f"{split}-{group['idx'].iloc[0]}",
                text=group["question"].iloc[0],
                candidates=(*without_letters(group["answer"].tolist()), NONE_OF_THE_ABOVE),
                right=right if labelled.any() else None,
                context=next(filter(None, group["explanation"]), ""),
                analysis=next(filter(None, analyses), ""),
                split=split,
                metadata=_shared([metadata.get(row, {}) for row in group.index]),
                row_ids=tuple(group["idx"]),
            )
        )
    return questions


def _shared(rows: list[dict[str, str]]) -> dict[str, str]:
    return {key: value for key, value in rows[0].items() if all(row.get(key) == value for row in rows)}

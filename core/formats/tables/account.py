"""What became of every column of a table, and of every cell."""

from collections.abc import Sequence

import pandas as pd

from voirdire.core.formats.contents import Use
from voirdire.core.formats.tables.columns import Columns
from voirdire.core.formats.tables.layouts import Layout


def uses_of(columns: Columns, layout: Layout, metadata: Sequence[str], judgments: pd.DataFrame) -> list[Use]:
    """Of the `columns` that were read in this `layout`, or kept as `metadata`. `judgments` name their `column`."""
    cells = columns.table.cells
    roles = {name: role.replace("tree", "item").replace("_", " ") for role, name in columns.of_role.items()}
    roles |= dict.fromkeys(metadata, "metadata") | dict.fromkeys(layout.explanations.values(), "explanations")
    answers = {name: role for name, role in roles.items() if role in ("credence", "choice")}
    answers |= dict.fromkeys(layout.judges, "a judge") | dict.fromkeys(layout.items, "an item")
    given = judgments["column"].value_counts()
    failed = judgments["column"][judgments["failure"] != ""].value_counts()
    return [
        *(
            Use(name, role, given.get(name, 0) - failed.get(name, 0), failed.get(name, 0))
            for name, role in answers.items()
        ),
        *(Use(name, role, int((cells[name] != "").sum())) for name, role in roles.items() if name not in answers),
    ]

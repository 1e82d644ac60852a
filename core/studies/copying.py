"""A table of choices as a study, which can then be tagged, corrected, priced and added to."""

import numpy as np
import pandas as pd

from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.items import answer_text
from voirdire.core.judgments.table import JudgmentTable
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.study import Study


def study_of_choices(table: JudgmentTable, name: str, credit: str) -> Study:
    """The `table` as a study of this `name` and `credit`. An item with several right answers gets no truth."""
    items, words = table.items, np.array([*table.categories, ""], dtype=object)
    options = [
        "\n".join(answer_text(table, row, choice) for choice in range(len(candidates or ())))
        for row, candidates in enumerate(items["candidates"])
    ]
    trees = {
        "tree": items["item"],
        "context": items["context"],
        "category": np.where(items["also_right"].isna(), words[table.truth], ""),
        "metadata": [metadata_text(table.metadata.iloc[row].to_dict()) for row in items.index],
    }
    steps = {"tree": items["item"], "claim": (items["text"] + "\n\n" + pd.Series(options, dtype="str")).str.strip()}
    judgments = table.judgments.assign(step_row=table.item_of, choice=words[table.choices], failure=table.failures)
    origin = "synthetic" * (table.provenance == "synthetic")
    about = About(origin=origin, credit=credit, criteria=(Criterion(scale=table.scale),), variants=dict(table.variants))  # type: ignore[arg-type]
    judges = {judge: own.kind for judge, own in table.judges.items()}
    return Study(
        name,
        pd.DataFrame(trees),
        pd.DataFrame(steps),
        judgments.astype({"judge": "str", "variant": "str"}),
        judges,
        about,
    )

"""Small tables of choices, written as a letter an item."""

import pandas as pd

from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.table import Judge, JudgmentTable

_FAILURES = {"-": "unusable", "!": "server"}


def choice_table(truth, kinds=None, metadata=None, **answers):
    """A judge's string has A to C, "-" for no usable answer, "!" for a server's failure, and " " for no row.

    In `truth`, "?" is unknown.
    """
    rows = [
        {"item_row": item, "judge": judge, "choice": "ABC".find(letter), "failure": _FAILURES.get(letter, "")}
        for judge, letters in answers.items()
        for item, letter in enumerate(letters)
        if letter != " "
    ]
    return JudgmentTable(
        pd.DataFrame({"item": [f"i{n}" for n in range(len(truth))], "truth": ["ABC".find(letter) for letter in truth]}),
        pd.DataFrame(rows),
        {judge: Judge((kinds or {}).get(judge, "model")) for judge in answers},
        Categories(tuple("ABC")),
        metadata=pd.DataFrame(metadata or {}),
    )

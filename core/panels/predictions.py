"""A method's answers as SemEval wants them."""

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.comparison import require_complete
from voirdire.core.panels.runs import Run
from voirdire.core.words import listing


def predicted_positions(run: Run, method: str) -> list[int]:
    """The `run`'s questions that get predictions from a `method`.

    Those with a known answer are just the ones that are scored, so that any scorer finds the score on the page.
    """
    if method not in run.answers:
        raise VoirdireError(f"The run has no method “{method}”. It has: {listing(run.answers, 20)}.")
    return [
        i
        for i, question in enumerate(run.questions)
        if all(run.answers[name][i].is_scored for name in (run.answers if question.right else [method]))
    ]


def predictions(run: Run, method: str, label_column: str = "label") -> pd.DataFrame:
    """`idx`, and 0 or 1 under `label_column`, for each of a `run`'s rows. A `method`'s unusable reply is all 0."""
    require_complete(run)
    if label_column.strip() in ("", "idx"):
        raise VoirdireError("The label column needs a name, other than “idx”.")
    rows: list[tuple[str, int]] = []
    for position in predicted_positions(run, method):
        question, opinion = run.questions[position], run.answers[method][position]
        ids = question.row_ids or [f"{question.id}-{letter}" for letter in question.letters]
        rows += zip(ids, map(int, opinion.labels(question)), strict=True)
    return pd.DataFrame(rows, columns=["idx", label_column.strip()])

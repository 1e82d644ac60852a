"""Questions and opinions as the table of judgments that aggregators and the audit read."""

from collections.abc import Mapping, Sequence

import pandas as pd

from voirdire.core.judgments.scales import UNKNOWN
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.table import JUDGMENTS, Judge, JudgmentTable
from voirdire.core.panels.opinions import IMPORTED, Answers
from voirdire.core.panels.questions import LETTERS, Question, QuestionSet, keys_of


def metadata_frame(questions: Sequence[Question]) -> pd.DataFrame:
    """A row for each of the `questions`: its metadata, its family, and its split where there are several."""
    several_splits = len({question.split for question in questions}) > 1
    rows = [
        {**({"family": q.family} if q.family else {}), **({"split": q.split} if several_splits else {}), **q.metadata}
        for q in questions
    ]
    return pd.DataFrame(rows, index=range(len(rows))).fillna("").astype("str")


def judgment_table(
    questions: Sequence[Question],
    passes: Mapping[str, Answers],
    judges: Mapping[str, Judge] | None = None,
    *,
    letters: int = 0,
    name: str = "",
    synthetic: bool = False,
) -> JudgmentTable:
    """The opinions on some questions.

    Args:
        questions: The items. Their candidates' letters are the categories.
        passes: Everyone's opinions by variant, of which "" is the plain one.
        judges: What each is; by default, all in the plain pass are models.
        letters: The least number of categories, so that a fit on one table suits another.
        name: The table's name.
        synthetic: Whether the questions are.
    """
    items = {
        "item": keys_of(questions),
        "text": [question.text for question in questions],
        "context": [question.context for question in questions],
        "truth": [question.right[0] if question.right else UNKNOWN for question in questions],
        "also_right": pd.Series([(question.right or ())[1:] or None for question in questions], dtype=object),
        "candidates": pd.Series([question.candidates for question in questions], dtype=object),
    }
    rows = [
        {
            "item_row": row,
            "judge": judge,
            "variant": variant,
            "choice": UNKNOWN if opinion.answer is None else opinion.answer,
            "probabilities": opinion.beliefs or None,
            "explanation": opinion.analysis or opinion.raw,
            "failure": opinion.failure_kind,
            "tokens": opinion.tokens,
        }
        for variant, answers in passes.items()
        for judge, opinions in answers.items()
        for row, opinion in enumerate(opinions)
        if not opinion.waived
    ]
    return JudgmentTable(
        pd.DataFrame(items),
        pd.DataFrame(rows, columns=[column for column in JUDGMENTS if column != "credence"]),
        judges or dict.fromkeys(passes[""], Judge()),
        Categories(tuple(LETTERS[: max([letters, *(len(question.candidates) for question in questions)])])),
        metadata=metadata_frame(questions),
        name=name,
        provenance="synthetic" if synthetic else "",
        noun="question",
    )


def opinions_table(question_set: QuestionSet, opinions: Answers) -> JudgmentTable:
    """The table of imported `opinions`, which cover the `question_set` in order, on the questions that have any."""
    questions = question_set.questions
    asked = [row for row in range(len(questions)) if any(own[row].is_scored for own in opinions.values())]
    return judgment_table(
        [questions[row] for row in asked],
        {"": {name: [own[row] for row in asked] for name, own in opinions.items()}},
        dict.fromkeys(opinions, Judge(identity=IMPORTED)),
        name=question_set.name,
        synthetic=question_set.synthetic,
    )

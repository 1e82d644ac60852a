"""ComVE: which of two statements is against common sense, with the reasons that people wrote."""

from collections.abc import Iterator, Mapping
from random import Random

import pandas as pd

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.source import Source
from voirdire.core.panels.questions import SPLITS, Question, QuestionSet

_CREDIT = "ComVE, by Wang et al. (2020), CC BY-SA 4.0. People wrote its statements and reasons."
_QUESTION = "Which statement is against common sense?"


def _questions(source: Source, split: str) -> Iterator[Question]:
    """The file always has the senseless statement second, so the order is drawn."""
    with source.stream() as stream:
        rows = pd.read_csv(stream, dtype=str, keep_default_na=False)
    random, columns = Random(split), ["Correct Statement", "Incorrect Statement", "Right Reason1"]
    for number, (sensible, senseless, reason) in enumerate(rows[columns].map(str.strip).to_numpy(), 1):
        right = random.randrange(2)
        candidates = (sensible, senseless) if right else (senseless, sensible)
        if sensible != senseless:
            yield Question(f"{split}-{number}", _QUESTION, candidates, (right,), analysis=reason, split=split)


def _read(files: Mapping[str, Source]) -> AnsweredSet:
    questions = tuple(question for split in SPLITS for question in _questions(files[f"{split}.csv"], split))
    found = QuestionSet("comve", questions, _CREDIT)
    return AnsweredSet(found, warnings=found.leak_warnings())


DATASET = Dataset(
    name="comve",
    rank=7,
    title="ComVE",
    shows="Common-sense questions with people's reasons. A collaborator learns them while an audience watches.",
    size="11,995 questions of two options",
    credit="Wang et al. (2020)",
    licence="CC BY-SA 4.0",
    page="models",
    url=f"{GITHUB}/wangcunxiang/SemEval2020-Task4-Commonsense-Validation-and-Explanation/"
    "c55b1a9e6cb66997675f85073e17a9522cf38c2c/ALL data",
    checksums={
        "train.csv": "a850e53f066697943220a5e2a01c732f929833717f7af9982b0ec81835ed19f8",
        "dev.csv": "d99a489427084e0cdaf77d73fcf8589385040658e613d9ddeb6f7b85248e9302",
        "test.csv": "484a8b0d65766146bb67485feb6a61be8ef235c001917175bd4a1b898f80bbce",
    },
    read=_read,
)

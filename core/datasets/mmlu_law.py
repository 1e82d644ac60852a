"""MMLU's bar-exam questions."""

from collections.abc import Mapping
from dataclasses import replace

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.contents import AnsweredSet
from voirdire.core.formats.files.source import Source
from voirdire.core.formats.reading import read_answered_set

_CREDIT = "MMLU professional law, by Hendrycks et al. (2021), MIT licence."


def _read(files: Mapping[str, Source]) -> AnsweredSet:
    questions = read_answered_set(list(files.values()), "mmlu-law").questions
    return AnsweredSet(replace(questions, credit=_CREDIT), warnings=questions.leak_warnings())


DATASET = Dataset(
    name="mmlu-law",
    rank=6,
    title="MMLU law",
    shows="Bar-exam questions with no analyses, on which to train and test collaborators of your own.",
    size="1,709 questions of four options",
    credit="Hendrycks et al. (2021)",
    licence="MIT",
    page="models",
    url=f"{GITHUB}/hendrycks/test/785eba57b455b9f9be12a0d3c1106d67274fea0e/data",
    checksums={
        "dev/professional_law_dev.csv": "15d8589900ccf4725e1bad17837d48cc18c8bf033cd9b5d6bacf28a2a8f1064f",
        "val/professional_law_val.csv": "175350a6b9a39a1f3118b3d700068f06ea1b59fa361d40f719fc3769c3e01601",
        "test/professional_law_test.csv": "1bb6dd95b4b6480ca815ee31102e9636fc5634062d27cefb48ca2b1d382abce8",
    },
    read=_read,
    flat=True,
)

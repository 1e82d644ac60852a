"""MMLU-Redux: fourteen models' answers to MMLU questions, and people's findings on which keys are wrong."""

import ast
from collections.abc import Mapping

import numpy as np
import pandas as pd

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.files.source import Source
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.failures import UNUSABLE
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.study import Study

_CREDIT = (
    "MMLU-Redux, by Gema et al. (2024), CC BY 4.0. The truths are MMLU's own keys. error_type is what people found on "
    "checking each question; no analysis but the slices reads it."
)
_FILE, _LETTERS = "outputs/multi_expert_helm/all.csv", ("A", "B", "C", "D")
_MODELS = slice(4, 18)


def _options(cell: str) -> str:
    return "\n".join(f"({letter}) {text}" for letter, text in zip(_LETTERS, ast.literal_eval(cell), strict=True))


def _read(files: Mapping[str, Source]) -> Study:
    """A row is an item, since some questions' texts repeat."""
    with files[_FILE].stream() as stream:
        sheet = pd.read_csv(stream, dtype=str, keep_default_na=False)
    items = pd.DataFrame(
        {
            "tree": [f"question {row + 1}" for row in sheet.index],
            "category": [_LETTERS[int(key)] for key in sheet["groundtruth_answer"]],
            "claim": sheet["question"].str.strip() + "\n\n" + sheet["choices"].map(_options),
            "metadata": [metadata_text({"error_type": finding}) for finding in sheet["error_type"]],
        }
    )
    answers = sheet.iloc[:, _MODELS].rename(columns=lambda column: column.partition("_")[2])
    said = answers.melt(var_name="judge", value_name="reply", ignore_index=False).reset_index(names="step_row")
    is_letter = said["reply"].isin(_LETTERS)
    judgments = said.assign(
        choice=said["reply"].where(is_letter, ""),
        failure=np.where(is_letter, "", UNUSABLE),
        explanation=said["reply"].mask(is_letter, ""),
    )
    about = About(
        "mmlu-redux-4563cfa", credit=_CREDIT, criteria=(Criterion(scale=Categories(_LETTERS)),), truths_by="people"
    )
    return Study("mmlu-redux", items, items[["tree", "claim"]], judgments, dict.fromkeys(answers, "model"), about)


DATASET = Dataset(
    name="mmlu-redux",
    rank=2,
    title="MMLU-Redux",
    shows="How many of 14 models must agree before you can believe them, and which keys are wrong?",
    size="5,700 questions, 14 models",
    credit="Gema et al. (2024)",
    licence="CC BY 4.0",
    page="explore",
    url=f"{GITHUB}/aryopg/mmlu-redux/4563cfa79b659d76716e5b6019f46bba85fa02db",
    checksums={_FILE: "a16015ed7006c82b35de7fdf9061d4cb6c936401077fd68e42a55497426aa9ab"},
    read=_read,
)

"""HANNA: stories by eleven systems, rated from 1 to 5 on six criteria by three people and five models."""

import io
import json
from collections.abc import Mapping
from itertools import product

import numpy as np
import pandas as pd

from voirdire.core.datasets.dataset import GITHUB, Dataset
from voirdire.core.formats.files.source import Source
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.failures import UNUSABLE
from voirdire.core.judgments.scales.rating import Rating
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
from voirdire.core.studies.study import Study

_CREDIT = (
    "HANNA, rated by people and by five models, by Chhun et al. (2022, 2024), MIT licence. The models' ratings are "
    "those under the first of its four prompts. Human 1 to 3 number the three ratings that people gave each story."
)
_FILE, _SCALE = "hanna_metric_scores_llm.csv", Rating(ends=(1, 5))
_CRITERIA = {
    "RE": "relevance",
    "CH": "coherence",
    "EM": "empathy",
    "SU": "surprise",
    "EG": "engagement",
    "CX": "complexity",
}
_PEOPLE = {f"Human {number}": f"Human {number} {{}}" for number in (1, 2, 3)}
_MODELS = {name: f"{name} {{}} 1" for name in ("Beluga-13B", "OrcaPlatypus", "Mistral-7B", "Llama-13B", "ChatGPT")}


def _read(files: Mapping[str, Source]) -> Study:
    """A row is a system, and a cell lists its ratings on the story prompts, which are the same in every row."""
    sheet, judgments = pd.read_csv(io.StringIO(files[_FILE].text)), []
    for (code, criterion), (judge, column) in product(_CRITERIA.items(), (_PEOPLE | _MODELS).items()):
        ratings = np.concatenate([json.loads(cell) for cell in sheet[column.format(code)]])
        is_off = (ratings < 1) | (ratings > 5)
        cells = {
            "credence": np.where(is_off, np.nan, _SCALE.cell(ratings)),
            "failure": np.where(is_off, UNUSABLE, ""),
            "explanation": np.where(is_off, np.char.mod("Its rating, %.3g, is outside the scale.", ratings), ""),
        }
        judgments.append(
            pd.DataFrame({"step_row": range(len(ratings)), "criterion": criterion, "judge": judge, **cells})
        )
    stories = [
        {"tree": f"{system} {prompt}", "metadata": metadata_text({"system": system, "prompt": prompt})}
        for system, prompt in product(sheet["Model"], range(1, len(ratings) // len(sheet) + 1))
    ]
    criteria = tuple(Criterion(name, _SCALE) for name in _CRITERIA.values())
    about = About("hanna-282f275", credit=_CREDIT, criteria=criteria, group="prompt")
    judges = dict.fromkeys(_PEOPLE, "person") | dict.fromkeys(_MODELS, "model")
    return Study("hanna", stories, pd.DataFrame(stories)[["tree"]], pd.concat(judgments), judges, about)


DATASET = Dataset(
    name="hanna",
    rank=4,
    title="HANNA",
    shows="Which model rates stories as people do, on each of six criteria?",
    size="1,056 stories, six criteria, people and five models",
    credit="Chhun et al. (2022, 2024)",
    licence="MIT",
    page="judges",
    url=f"{GITHUB}/dig-team/hanna-benchmark-asg/282f27536a5d05ad4ce14298abcd70c45668fed2",
    checksums={_FILE: "d0ce43f9b5cc12894f8b7bf3f7b4da06d19cdbea2c989dd3f173f2240dfee26d"},
    read=_read,
)

"""The tables of a study, and their columns."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from voirdire.core.frames import TEXT, Schema

JUDGE_KINDS = ("person", "model", "simulated", "detective")
STEP_KEY = ["tree", "depth", "step"]
JUDGMENT_KEY = ["step_row", "criterion", "judge", "variant"]
TRUTH_KEY = [*STEP_KEY, "criterion", "source"]
# In the order in which one prevails. A review confirms or corrects the key, which stays.
REVIEW = "correction"
TRUTH_SOURCES = (REVIEW, "key", "people")
# The `arrived` of a judgment that is older than the keeping of such times.
UNRECORDED_ARRIVAL = 0.0
# The column by which a sample's sheet is known when it comes back.
SHOWN = "what the judge sees"
# Metadata: the model that drafted a tree, and what sets apart the trees of one group that are to be compared.
DRAFTED_BY, CONDITION = "model-written by", "condition"

TREES: Schema = {
    "tree": TEXT,
    "source": TEXT,
    "link": TEXT,
    "context": TEXT,  # a chain's problem, which its judges see
    "metadata": TEXT,  # see `metadata_text`
}
STEPS: Schema = {
    "tree": TEXT,
    "depth": ("int64", 1),
    "step": ("str", "root"),
    "parent": TEXT,
    "rebuts": ("bool", False),
    "claim": TEXT,
    "evidence": TEXT,
    "rebuttal": TEXT,
    "rebuttal_known": ("bool", True),
    "rebuttal_explanation": TEXT,
    "expert_note": TEXT,
    "position": ("int64", 0),  # 1, 2, … in a chain
    "metadata": TEXT,
}
RATING: Schema = {
    "judge": TEXT,
    "credence": ("float64", None),  # any ordered answer, from 0 to 100; missing for a choice or a failure
    "explanation": TEXT,
    "contaminated": ("bool", False),
    "contamination_note": TEXT,
    "forced_choice": ("boolean", None),
    "choice": TEXT,
    "variant": TEXT,  # the order or repeat in which the judge saw the step
    "failure": TEXT,  # the kind of failure, if the judge gave no answer
    "tokens": ("Int64", None),
    "arrived": ("float64", None),  # when a workspace first stored it, in seconds since 1970
    "criterion": TEXT,
}
JUDGMENTS: Schema = {"step_row": ("int64", 0), **RATING}
RETIRED: Schema = {**{key: STEPS[key] for key in STEP_KEY}, "seen": TEXT, **RATING}
TRUTHS: Schema = {
    "tree": TEXT,
    "depth": ("int64", 0),
    "step": TEXT,  # blank for the truth of a whole item, at every depth
    "criterion": TEXT,
    "source": ("str", "key"),  # one of TRUTH_SOURCES
    "credence": ("float64", None),  # 100 for true and 0 for false, or an expert's credence
    "choice": TEXT,  # a category or a rating, in the scale's words
}
TAGS: Schema = {"tree": TEXT, "depth": ("int64", 1), "reason": TEXT, "note": TEXT, "author": TEXT}
TABLES: Mapping[str, Schema] = {
    "trees": TREES,
    "steps": STEPS,
    "judgments": JUDGMENTS,
    "retired": RETIRED,
    "tags": TAGS,
    "truths": TRUTHS,
}


def metadata_text(values: Mapping[str, Any]) -> str:
    """A `metadata` cell: `values` as a JSON object of texts without the blank ones, or "" if none is left."""
    texts = {str(name): str(value) for name, value in values.items() if value is not None and value != ""}
    return json.dumps(texts, ensure_ascii=False) if texts else ""


def metadata_frame(cells: pd.Series) -> pd.DataFrame:
    """A text column for each key in the metadata `cells`."""
    codes, distinct = cells.factorize()
    parsed = pd.DataFrame([json.loads(text or "{}") for text in distinct], index=range(len(distinct)), dtype="str")
    return parsed.fillna("").take(codes).reset_index(drop=True)

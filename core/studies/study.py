"""A study: trees, their steps at each depth, and the judgments on those steps."""

from __future__ import annotations

import json
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.studies.fingerprint import fingerprint
from voirdire.core.words import listing

JUDGE_KINDS = ("person", "model", "simulated", "detective")
MEASURES = ("credence", "ordinal", "choice")
STEP_KEY = ["tree", "depth", "step"]
JUDGMENT_KEY = ["step_row", "judge", "variant"]
# The `arrived` of a judgment that is older than the keeping of such times.
UNRECORDED_ARRIVAL = 0.0

# Column name -> (dtype, value where none is given).
Schema = Mapping[str, tuple[str, Any]]
TEXT = ("str", "")
TREES: Schema = {
    "tree": TEXT,
    "truth": ("boolean", None),
    "source": TEXT,
    "link": TEXT,
    "category": TEXT,  # the truth where judges choose among categories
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
    "expert_credence": ("float64", None),
    "expert_note": TEXT,
    "step_truth": ("boolean", None),
    "position": ("int64", 0),  # 1, 2, … in a chain
    "metadata": TEXT,
}
RATING: Schema = {
    "judge": TEXT,
    "credence": ("float64", None),  # missing for a choice or a failure
    "explanation": TEXT,
    "contaminated": ("bool", False),
    "contamination_note": TEXT,
    "forced_choice": ("boolean", None),
    "choice": TEXT,
    "variant": TEXT,  # the order or repeat in which the judge saw the step
    "failure": TEXT,  # the kind of failure, if the judge gave no answer
    "tokens": ("Int64", None),
    "arrived": ("float64", None),  # when a workspace first stored it, in seconds since 1970
}
JUDGMENTS: Schema = {"step_row": ("int64", 0), **RATING}
RETIRED: Schema = {**{key: STEPS[key] for key in STEP_KEY}, "seen": TEXT, **RATING}
TAGS: Schema = {"tree": TEXT, "depth": ("int64", 1), "reason": TEXT, "note": TEXT, "author": TEXT}
TABLES: Mapping[str, Schema] = {
    "trees": TREES,
    "steps": STEPS,
    "judgments": JUDGMENTS,
    "retired": RETIRED,
    "tags": TAGS,
}


@cache
def _empty(dtypes: tuple[tuple[str, str], ...]) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=dtype) for name, dtype in dtypes})


def conform(rows: Any, schema: Schema) -> pd.DataFrame:
    """Exactly the columns and types of `schema`, from any `rows` that make a DataFrame."""
    frame = pd.DataFrame(rows).reset_index(drop=True)
    if frame.shape == (0, 0):
        return _empty(tuple((name, dtype) for name, (dtype, _) in schema.items())).copy(deep=False)
    if list(frame.columns) == list(schema) and all(
        column.dtype == dtype and (default is None or not column.hasnans)
        for (_, column), (dtype, default) in zip(frame.items(), schema.values(), strict=True)
    ):
        return frame  # the usual case, since every changed copy of a study passes through here
    columns = {}
    for name, (dtype, default) in schema.items():
        if name not in frame:
            columns[name] = pd.Series(default, index=frame.index, dtype=dtype)
        elif default is None:
            columns[name] = frame[name].astype(dtype)
        else:
            column = frame[name]
            columns[name] = (column.astype(object).fillna(default) if column.hasnans else column).astype(dtype)
    return pd.DataFrame(columns)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """The rows of `frame` as plain Python values, with None for a missing one."""
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def metadata_text(values: Mapping[str, Any]) -> str:
    """A `metadata` cell: `values` as a JSON object of texts without the blank ones, or "" if none is left."""
    texts = {str(name): str(value) for name, value in values.items() if value is not None and value != ""}
    return json.dumps(texts, ensure_ascii=False) if texts else ""


def _metadata_frame(cells: pd.Series) -> pd.DataFrame:
    codes, distinct = cells.factorize()
    parsed = pd.DataFrame([json.loads(text or "{}") for text in distinct], index=range(len(distinct)), dtype="str")
    return parsed.fillna("").take(codes).reset_index(drop=True)


@dataclass(frozen=True)
class About:
    """What a study says of itself. `origin` is "ought", "simulated", "model-written" or empty.

    `measure` is what judges gave. An ordinal rating is held as a credence, with `scale` mapped to 0 to 100.
    """

    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    origin: str = ""
    credit: str = ""
    min_judgments: int = 1
    budget: int = 400  # characters of evidence and rebuttal that a written step may show
    warnings: list[str] = field(default_factory=list)
    measure: str = "credence"
    categories: list[str] = field(default_factory=list)  # the choices, or an ordinal scale's words from low to high
    scale: list[float] = field(default_factory=list)  # the lowest and highest rating as read; empty for 0 to 100
    identities: dict[str, dict[str, Any]] = field(default_factory=dict)  # judge -> all that decides its answers


@dataclass(frozen=True, eq=False)
class Study:
    """Treat the frames as read-only; `dataclasses.replace` makes a changed copy.

    `judgments.step_row` is a position in `steps`. Every row of `judgments` is on its step's present words:
    an edit moves the others to `retired`, along with the words that their judges saw. A judge has at most one
    judgment on a step for each variant.
    """

    name: str
    trees: pd.DataFrame
    steps: pd.DataFrame
    judgments: pd.DataFrame
    judges: Mapping[str, str]
    about: About = field(default_factory=About)
    retired: pd.DataFrame = field(default_factory=pd.DataFrame)
    tags: pd.DataFrame = field(default_factory=pd.DataFrame)
    plans: tuple[dict[str, Any], ...] = ()

    def __post_init__(self) -> None:
        for table, schema in TABLES.items():
            object.__setattr__(self, table, conform(getattr(self, table), schema))

    @cached_property
    def depths(self) -> list[int]:
        return sorted(self.steps["depth"].unique().tolist())

    @cached_property
    def usual_depth(self) -> int:
        """The greatest depth that has at least half as many trees as the fullest one."""
        self.require_depth(None)
        trees = self.steps.groupby("depth")["tree"].nunique()
        return int(trees.index[2 * trees >= trees.max()].max())

    @cached_property
    def tree_of_step(self) -> Ints:
        return np.asarray(pd.Index(self.trees["tree"]).get_indexer(self.steps["tree"]))

    @cached_property
    def judge_of_judgment(self) -> Ints:
        codes, names = self.judgments["judge"].factorize()
        return np.asarray(pd.Index(list(self.judges), dtype="str").get_indexer(names)[codes])

    @cached_property
    def parent_rows(self) -> Ints:
        """Each step's parent as a position in `steps`; -1 where it has none."""
        return self.step_rows(self.steps.assign(step=self.steps["parent"]))

    @cached_property
    def is_root(self) -> Bools:
        """A tree imported without parents has several top steps, and then none is known to be its root."""
        top = self.steps["parent"] == ""
        return np.asarray(top & (top.groupby([self.steps["tree"], self.steps["depth"]]).transform("sum") == 1))

    @cached_property
    def root_claims(self) -> dict[str, str]:
        roots = self.steps[self.is_root & (self.steps["claim"] != "")]
        return dict(zip(roots["tree"], roots["claim"], strict=True))

    @cached_property
    def metadata(self) -> pd.DataFrame:
        """A row a tree, in the order of `trees` and indexed by name; a text column a key, "" where a tree has none."""
        return _metadata_frame(self.trees["metadata"]).set_axis(pd.Index(self.trees["tree"]))

    @cached_property
    def step_metadata(self) -> pd.DataFrame:
        """The steps' own metadata, row for row with `steps`."""
        return _metadata_frame(self.steps["metadata"])

    @cached_property
    def has_chains(self) -> bool:
        return bool((self.steps["position"] > 0).any())

    @property
    def size(self) -> dict[str, int]:
        return {"trees": len(self.trees), "steps": len(self.steps), "judgments": len(self.judgments)}

    def step_rows(self, keys: pd.DataFrame) -> Ints:
        """Positions in `steps` of the (tree, depth, step) rows in `keys`; -1 for an unknown one."""
        index = pd.MultiIndex.from_frame(self.steps[STEP_KEY])
        return np.asarray(index.get_indexer(pd.MultiIndex.from_frame(keys[STEP_KEY])))

    def keyed_judgments(self) -> pd.DataFrame:
        """The judgments, with tree, depth and step in place of `step_row`."""
        keys = self.steps[STEP_KEY].take(self.judgments["step_row"]).reset_index(drop=True)
        return pd.concat([keys, self.judgments.drop(columns="step_row")], axis=1)

    def require_depth(self, depth: int | None) -> int:
        """`depth` if the study has it, or the greatest for None."""
        if not self.depths:
            raise VoirdireError(f"The study “{self.name}” has no trees yet.")
        if depth is None:
            return self.depths[-1]
        if depth not in self.depths:
            raise VoirdireError(f"The study “{self.name}” has no depth {depth}. It has: {listing(self.depths)}.")
        return depth

    @property
    def provenance(self) -> str:
        """The label that goes wherever this study appears."""
        kinds = set(self.judges.values())
        labels = {
            "simulated": self.about.origin == "simulated" or "simulated" in kinds,
            "model-written": self.about.origin == "model-written",
            "model-labelled": "model" in kinds and "person" not in kinds,
        }
        return ", ".join(label for label, applies in labels.items() if applies)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of trees, steps and judgments. Row order, the name, tags and plans do not enter it."""
        judgments = self.keyed_judgments().assign(kind=self.judgments["judge"].map(self.judges).astype("str"))
        return fingerprint(self.trees, self.steps, judgments)

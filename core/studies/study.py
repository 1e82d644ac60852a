"""A study: items, the steps of those that are trees, what was asked about them, and the judgments and truths."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.frames import conform, is_among
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales import Scale
from voirdire.core.studies.about import About, Sample
from voirdire.core.studies.fingerprint import fingerprint
from voirdire.core.studies.schema import DRAFTED_BY, REVIEW, STEP_KEY, TABLES, metadata_frame
from voirdire.core.studies.truths import departs_from, reviews_in, shown_in, stated, truths_in
from voirdire.core.words import count, counts, listing

_OF_A_CRITERION = ("judgments", "retired", "truths")


def _noun(size: Mapping[str, int]) -> str:
    return "tree" if size.get("steps", 0) > size.get("trees", 0) else "item"


def describe_size(size: Mapping[str, int], noun: str = "") -> str:
    """A `size` in words. Flat data has items, and no steps; a part of a study passes the `noun` of the whole."""
    if (noun or _noun(size)) == "item":
        size = {name.replace("trees", "items"): number for name, number in size.items() if name != "steps"}
    return counts(size)


@dataclass(frozen=True, eq=False)
class Study:
    """Treat the frames as read-only; `dataclasses.replace` makes a changed copy.

    `judgments.step_row` is a position in `steps`. Every row of `judgments` is on its step's present words:
    an edit moves the others to `retired`, along with the words that their judges saw. A judge has at most one
    judgment on a step for each criterion and variant. An item that is no tree has one step.

    `truths` holds the truths. The columns `truth` and `category` of `trees`, and `step_truth` and `expert_credence`
    of `steps`, show the first criterion's. A study that is made without `truths`, or copied with the same ones, takes
    that criterion's from those columns.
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
    truths: pd.DataFrame = None
    _shown: pd.DataFrame = field(default=None, repr=False)  # the truths of the study that this is a copy of

    def __post_init__(self) -> None:
        tables = {table: conform(getattr(self, table), schema) for table, schema in TABLES.items()}
        trees, steps = (pd.DataFrame(rows).reset_index(drop=True) for rows in (self.trees, self.steps))
        truths, is_first = tables["truths"], tables["truths"]["criterion"] == self.criterion.name
        shown = shown_in(tables["trees"], tables["steps"], truths[is_first])
        if self.truths is self._shown and departs_from((trees, steps), shown):
            given = truths_in(trees, steps.assign(**tables["steps"][STEP_KEY]), self.criterion.name)
            truths = pd.concat([given, truths[~is_first]], ignore_index=True)
            shown = shown_in(tables["trees"], tables["steps"], given)
        vars(self).update(tables, trees=shown[0], steps=shown[1], truths=truths, _shown=truths)

    @property
    def criterion(self) -> Criterion:
        """The first criterion, which is the only one in what `on` gives."""
        return self.about.criteria[0]

    @property
    def scale(self) -> Scale:
        return self.criterion.scale

    def on(self, criterion: str | None) -> Study:
        """The study with only the `criterion` of this name, or with only its first."""
        labels = [one.label for one in self.about.criteria]
        if criterion and criterion not in labels:
            known = f"It has: {listing(labels, 12)}." if self.criterion.name else "Its only one has no name."
            raise VoirdireError(f"The study “{self.name}” has no criterion “{criterion}”. {known}")
        return self if len(labels) == 1 else self._by_criterion[labels.index(criterion) if criterion else 0]

    @cached_property
    def _by_criterion(self) -> list[Study]:
        tables = {table: getattr(self, table) for table in _OF_A_CRITERION}
        return [
            replace(
                self,
                about=replace(self.about, criteria=(one,)),
                **{table: rows[rows["criterion"] == one.name] for table, rows in tables.items()},
            )
            for one in self.about.criteria
        ]

    def with_truths(self, truths: Any) -> Study:
        """The study with these rows of `truths` in the place of its own on the same items. A blank one removes."""
        return replace(self, truths=stated(pd.concat([self.truths, conform(truths, TABLES["truths"])])))

    @cached_property
    def noun(self) -> str:
        """What its pages and messages call an item: "tree" only where some item has several steps."""
        return _noun(self.size)

    @property
    def is_flat(self) -> bool:
        return self.noun == "item"

    @property
    def step_noun(self) -> str:
        """What they call the thing that a judge sees at one time."""
        return self.noun if self.is_flat else "step"

    @cached_property
    def groups(self) -> Ints:
        """A number for each tree, which those of one group share. A tree without a group has its own."""
        named = self.metadata.get(self.about.group, pd.Series("", self.metadata.index)).to_numpy()
        return np.where(named == "", np.arange(len(named)), len(named) + pd.factorize(named)[0])

    @property
    def sample(self) -> Sample:
        """That of its first criterion, which is empty until one is drawn."""
        return self.about.samples.get(self.criterion.name, Sample())

    @cached_property
    def chances(self) -> Floats:
        """Each tree's chance of being drawn, where it is in the `sample`; else NaN."""
        return np.asarray(pd.Series(self.sample.chances, dtype=float).reindex(self.trees["tree"]).to_numpy())

    @cached_property
    def is_checked(self) -> Bools:
        """Whether each tree has a truth."""
        return np.asarray(self.trees["truth"].notna() | (self.trees["category"] != ""))

    def with_criterion(self, criterion: Criterion) -> Study:
        """The study with this `criterion` in the place of its only one."""
        tables = {name: getattr(self, name).assign(criterion=criterion.name) for name in _OF_A_CRITERION}
        samples = {criterion.name: self.sample} if self.sample.chances else {}
        return replace(self, about=replace(self.about, criteria=(criterion,), samples=samples), **tables)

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
        return metadata_frame(self.trees["metadata"]).set_axis(pd.Index(self.trees["tree"]))

    @cached_property
    def step_metadata(self) -> pd.DataFrame:
        """The steps' own metadata, row for row with `steps`."""
        return metadata_frame(self.steps["metadata"])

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
            raise VoirdireError(f"The study “{self.name}” has no items yet.")
        if depth is None:
            return self.depths[-1]
        if depth not in self.depths:
            raise VoirdireError(f"The study “{self.name}” has no depth {depth}. It has: {listing(self.depths)}.")
        return depth

    @property
    def title(self) -> str:
        """Its name, with its first criterion and its provenance where it has them."""
        name = ", ".join(filter(None, (self.name, self.criterion.name)))
        return f"{name} ({self.provenance})" if self.provenance else name

    @cached_property
    def reviews(self) -> pd.DataFrame:
        """The truths that a user has confirmed or corrected, as `truths.reviews_in` describes them."""
        return reviews_in(
            self.truths[is_among(self.truths["tree"], self.truths["tree"][self.truths["source"] == REVIEW])]
        )

    @cached_property
    def corrections(self) -> int:
        return (
            int((self.reviews["now"] != self.reviews["before"]).sum()) if (self.truths["source"] == REVIEW).any() else 0
        )

    @property
    def caveat(self) -> str:
        """What a reader of any score has to know of corrected truths, or of how the truths were sampled."""
        uneven = (
            "The checked items were drawn with unequal chances, so the judges' scores on them need not hold for all."
        ) * (any(one.strategy == "uncertain" for one in self.sample.draws) and bool(self.is_checked.any()))
        corrected = (
            f"{count(self.corrections, 'truth')} {'was' if self.corrections == 1 else 'were'} corrected on review. "
            "Corrections that the judges prompted flatter them, since nobody rechecks a key that they agree with."
        ) * bool(self.corrections)
        return f"{corrected} {uneven}".strip()

    @property
    def provenance(self) -> str:
        """The label that goes wherever this study appears."""
        kinds = set(self.judges.values())
        by_models = "model" in kinds and "person" not in kinds
        by_people = (
            bool(self.about.truths_by) or ((self.truths["source"] == "people") & (self.truths["step"] == "")).any()
        )
        drafted = self.trees["metadata"].str.contains(f'"{DRAFTED_BY}": ', regex=False)
        is_drafted = self.about.origin in ("model-written", "synthetic") or bool(drafted.any() and drafted.all())
        labels = {
            "simulated": self.about.origin == "simulated" or "simulated" in kinds,
            "synthetic": self.about.origin == "synthetic",
            "model-written": is_drafted,
            "partly model-written": bool(drafted.any()) and not is_drafted,
            "model-labelled": by_models and not by_people,
            "model-labelled judgments, people's truths": by_models and by_people,
            f"{count(self.corrections, 'truth')} corrected": self.corrections > 0,
        }
        return ", ".join(label for label, applies in labels.items() if applies)

    @cached_property
    def fingerprint(self) -> str:
        """A digest of items, truths and judgments. Row order, the name, tags and plans do not enter it."""
        judgments = self.keyed_judgments().assign(kind=self.judgments["judge"].map(self.judges).astype("str"))
        others = self.truths[self.truths["criterion"] != self.criterion.name]
        return fingerprint(self.trees, self.steps, judgments, others)

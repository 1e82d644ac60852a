"""The one long table: who said what about which item. A cohort, a run and a set with opinions each give this view."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.failures import NEVER_SCORED, UNUSABLE
from voirdire.core.words import listing

UNKNOWN = -1  # in place of a position among the categories: no truth, or no choice
FALSE_AND_TRUE = ("false", "true")

# Column name -> (dtype, value where none is given).
ITEMS: Mapping[str, tuple[str, Any]] = {
    "item": ("str", ""),
    "text": ("str", ""),
    "context": ("str", ""),
    "evidence": ("str", ""),
    "position": ("int64", 0),  # 1, 2, … among its group, in a chain
    "group": ("str", ""),  # items of one group, such as a tree's steps, share a fold and count as one cluster
    "truth": ("int64", UNKNOWN),
    "also_right": ("object", None),  # further right positions, where a question has several
    "candidates": ("object", None),  # the item's own wording of the categories; it offers only that many
}
JUDGMENTS: Mapping[str, tuple[str, Any]] = {
    "item_row": ("int64", 0),
    "judge": ("category", ""),
    "variant": ("category", ""),
    "choice": ("int64", UNKNOWN),
    "credence": ("float64", np.nan),
    "probabilities": ("object", None),
    "explanation": ("str", ""),
    "failure": ("category", ""),
    "tokens": ("int64", 0),
}
_APART_FROM_TRUTH = (
    "judge_of",
    "choices",
    "scored",
    "offered",
    "shares_categories",
    "groups",
    "replies",
    "votes",
    "variant_shares",
)


@dataclass(frozen=True)
class Judge:
    """`kind` is person, model, simulated or detective; `identity` says in words all that shapes its answers.

    A judge who is not `seated` is audited, but enters no aggregator.
    """

    kind: str = "model"
    identity: str = ""
    seated: bool = True


class Votes(NamedTuple):
    """Judgments as parallel arrays: rows of the table, and positions among its items, judges and categories."""

    rows: Ints
    items: Ints
    judges: Ints
    choices: Ints


def _with_columns(rows: Any, columns: Mapping[str, tuple[str, Any]]) -> pd.DataFrame:
    frame = pd.DataFrame(rows).reset_index(drop=True)
    if unknown := set(frame) - set(columns):
        raise ValueError(f"A table of judgments has no column {listing(sorted(unknown))}.")

    def repeated(default: Any, dtype: str) -> Any:
        if dtype in ("str", "category"):
            return pd.array([default], dtype=dtype).take(np.zeros(len(frame), dtype=np.intp))
        return pd.Series(np.broadcast_to(np.array(default, dtype), len(frame)), dtype=dtype, copy=False)

    filled = {
        name: frame[name].astype(dtype) if name in frame else repeated(default, dtype)
        for name, (dtype, default) in columns.items()
    }
    return pd.DataFrame(filled, index=frame.index, copy=False)


@dataclass(frozen=True, eq=False)
class JudgmentTable:
    """Treat the frames as read-only. Columns of ITEMS and JUDGMENTS that are not given take their defaults.

    Attributes:
        items: A row an item. `truth` is a position among `categories`.
        judgments: A row for each item, judge and variant. `item_row` is a position in `items`, `judge` a name in
            `judges`, `choice` a position among `categories`, and `failure` one of `failures.FAILURES` or "".
            A row with neither a choice nor a failure is unusable.
        judges: Every judge by name, in the order shown. Detectives are audited, but enter no aggregator.
        categories: What judges choose among; ordinal ratings stand in rising order.
        measure: "choice", "ordinal" or "credence". A credence above `threshold` is the choice "true".
        metadata: A row an item and a column of text for each way to slice them; "" where an item has no value.
        provenance: The label that goes wherever this data appears, such as "simulated".
        noun: What the items are called in a sentence.
        ties_share_credit: Whether an item's several right answers are a tie, so that each is worth only its share.
    """

    items: pd.DataFrame
    judgments: pd.DataFrame
    judges: Mapping[str, Judge]
    categories: tuple[str, ...] = FALSE_AND_TRUE
    measure: str = "choice"
    metadata: pd.DataFrame = field(default_factory=pd.DataFrame)
    threshold: float = 50
    name: str = ""
    provenance: str = ""
    noun: str = "item"
    ties_share_credit: bool = False

    def __post_init__(self) -> None:
        items, judgments = _with_columns(self.items, ITEMS), _with_columns(self.judgments, JUDGMENTS)
        if self.measure == "credence":
            credences = judgments["credence"].to_numpy()
            judgments["choice"] = np.where(np.isnan(credences), UNKNOWN, credences > self.threshold)
        object.__setattr__(self, "items", items)
        object.__setattr__(self, "judgments", judgments)
        object.__setattr__(self, "metadata", self.metadata.reset_index(drop=True).reindex(items.index))

    @property
    def shape(self) -> tuple[int, int]:
        """Items × categories: the shape of an aggregator's answer."""
        return len(self.items), len(self.categories)

    @cached_property
    def item_of(self) -> Ints:
        """Each judgment's item, as a position."""
        return np.asarray(self.judgments["item_row"].to_numpy())

    @cached_property
    def judge_of(self) -> Ints:
        """Each judgment's judge, as a position."""
        names = self.judgments["judge"].cat
        return np.asarray(pd.Index(list(self.judges), dtype="str").get_indexer(names.categories)[names.codes])

    @cached_property
    def choices(self) -> Ints:
        """Each judgment's choice; UNKNOWN where it failed."""
        return np.where(self.judgments["failure"] == "", self.judgments["choice"], UNKNOWN)

    @cached_property
    def scored(self) -> Bools:
        """The judgments for which the judge is answerable: it was asked, and its server replied."""
        return np.asarray(~self.judgments["failure"].isin(NEVER_SCORED))

    @cached_property
    def failures(self) -> pd.Series:
        """Each judgment's kind of failure, or ""."""
        kinds = self.judgments["failure"].astype("str")
        return kinds.mask((kinds == "") & (self.choices == UNKNOWN), UNUSABLE)

    @cached_property
    def truth(self) -> Ints:
        return np.asarray(self.items["truth"].to_numpy())

    @cached_property
    def has_truth(self) -> Bools:
        return np.asarray(self.truth != UNKNOWN)

    @cached_property
    def right(self) -> Bools:
        """Items × categories: the right answers. An item of unknown truth has none."""
        right = np.asarray(self.truth[:, None] == np.arange(len(self.categories)))
        others = self.items["also_right"].dropna().explode().dropna()
        right[others.index.to_numpy(int), others.to_numpy(int)] = True
        return np.asarray(right & self.has_truth[:, None])

    @cached_property
    def worth(self) -> Floats:
        """Items × categories: what each answer earns, from 0 to 1."""
        return np.asarray(self.right / (self.right.sum(axis=1, keepdims=True).clip(1) if self.ties_share_credit else 1))

    @cached_property
    def offered(self) -> Bools:
        """Items × categories: what could be chosen."""
        sizes = self.items["candidates"].dropna().map(len).reindex(self.items.index, fill_value=len(self.categories))
        return np.asarray(np.arange(len(self.categories)) < sizes.to_numpy(int)[:, None])

    @cached_property
    def shares_categories(self) -> bool:
        """Whether a category means the same on every item. A question's "B" does not."""
        return bool(self.items["candidates"].isna().all())

    @cached_property
    def groups(self) -> Ints:
        """Each item's cluster, numbered from 0. An item without a `group` is its own."""
        named = (self.items["group"] != "").to_numpy()
        codes = np.where(named, self.items["group"].factorize()[0], -1 - np.arange(len(named)))
        return np.asarray(pd.factorize(codes)[0])

    @cached_property
    def on_panel(self) -> Bools:
        """The judges whom an aggregator may use. A detective has read the others, so it is not one of them."""
        return np.array([judge.seated and judge.kind != "detective" for judge in self.judges.values()], dtype=bool)

    @cached_property
    def cell_of(self) -> Ints:
        """A number for each judgment, shared by those of one judge on one item: they differ only in their variant."""
        if len(self.judgments["variant"].cat.categories) < 2:
            return np.arange(len(self.judgments))
        return np.asarray(pd.factorize(self.item_of * len(self.judges) + self.judge_of)[0])

    @cached_property
    def variant_shares(self) -> Floats:
        """Weights that make a judge's scored judgments on one item sum to 1."""
        return np.asarray(self.scored / np.bincount(self.cell_of, self.scored).clip(1)[self.cell_of])

    @cached_property
    def replies(self) -> Votes:
        """The panel's scored judgments, with UNKNOWN as the choice of an unusable one."""
        return self._votes(self.scored & self.on_panel[self.judge_of])

    @cached_property
    def votes(self) -> Votes:
        """The panel's judgments that name a choice."""
        return self._votes((self.choices != UNKNOWN) & self.on_panel[self.judge_of])

    def _votes(self, kept: Bools) -> Votes:
        rows = np.flatnonzero(kept)
        if len(rows) == len(kept):
            return Votes(rows, self.item_of, self.judge_of, self.choices)
        return Votes(rows, self.item_of[rows], self.judge_of[rows], self.choices[rows])

    def tally(self, weights: Floats | None = None) -> Floats:
        """Items × categories: the number of `votes`, or the sum of their `weights`."""
        cells = self.votes.items * len(self.categories) + self.votes.choices
        return np.bincount(cells, weights, self.shape[0] * self.shape[1]).reshape(self.shape).astype(float)

    def with_truth(self, truth: Ints) -> JudgmentTable:
        """The same judgments against another `truth`. Where that is UNKNOWN, no trace of the old one is left."""
        also_right = self.items["also_right"].where((truth == self.truth) & (truth != UNKNOWN), None)
        changed = object.__new__(JudgmentTable)
        # Cross-fitting does this for every fold, so what was derived from the judgments alone is shared.
        kept = {name: getattr(self, name) for name in (*self.__dataclass_fields__, *_APART_FROM_TRUTH)}
        vars(changed).update(kept, items=self.items.assign(truth=truth, also_right=also_right))
        return changed

    def without_truth(self) -> JudgmentTable:
        return self.with_truth(np.full(len(self.items), UNKNOWN))

    def take(self, rows: Ints | Sequence[int]) -> JudgmentTable:
        """The items at these distinct positions, in that order, with their judgments."""
        position = np.full(len(self.items), -1)
        position[np.asarray(rows, dtype=int)] = np.arange(len(rows))
        moved = position[self.item_of]
        judgments = self.judgments.assign(item_row=moved)[moved >= 0]
        return replace(self, items=self.items.take(rows), metadata=self.metadata.take(rows), judgments=judgments)

    def with_judges(self, names: Collection[str]) -> JudgmentTable:
        """Only the judges with these `names`, on all the items."""
        if unknown := [name for name in names if name not in self.judges]:
            raise VoirdireError(f"There is no judge called {listing(unknown)}. The judges are: {listing(self.judges)}.")
        wanted = set(names)
        kept = np.array([name in wanted for name in self.judges], dtype=bool)
        judges = {name: judge for name, judge in self.judges.items() if name in wanted}
        return replace(self, judgments=self.judgments[kept[self.judge_of]], judges=judges)

    def with_panel(self, seated: Bools) -> JudgmentTable:
        """The same judgments, with only the judges marked in `seated` left to the aggregators."""
        judges = zip(self.judges.items(), seated.tolist(), strict=True)
        return replace(self, judges={name: replace(judge, seated=sits) for (name, judge), sits in judges})

    def to_frame(self) -> pd.DataFrame:
        """A row a judgment, with names in place of positions, and with its item's truth and metadata."""
        names = np.array([*self.categories, None], dtype=object)
        kinds = np.array([judge.kind for judge in self.judges.values()], dtype=object)
        frame = self.judgments.drop(columns="item_row").astype({"judge": "str", "variant": "str"})
        frame = frame.assign(choice=names[self.choices], failure=self.failures, truth=names[self.truth[self.item_of]])
        frame.insert(0, "item", self.items["item"].to_numpy()[self.item_of])
        frame.insert(2, "kind", kinds[self.judge_of])
        metadata = self.metadata.rename(columns=lambda name: f"{name} (metadata)" if name in frame else name)
        return frame.join(metadata.take(self.item_of).reset_index(drop=True))

"""The one long table: who said what about which item. A cohort, a run and a set with opinions each give this view."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, totals
from voirdire.core.errors import VoirdireError
from voirdire.core.frames import TEXT, Schema, conform
from voirdire.core.judgments.failures import NEVER_SCORED, UNUSABLE
from voirdire.core.judgments.scales import UNKNOWN, Scale
from voirdire.core.words import listing

# With more categories than this, as where answers are free text, each item has columns for its own answers only.
MOST_SHARED_COLUMNS = 64

ITEMS: Schema = {
    "item": TEXT,
    "text": TEXT,
    "context": TEXT,
    "evidence": TEXT,
    "tree": TEXT,  # of which the item is a step
    "position": ("int64", 0),  # 1, 2, … in a chain
    "group": TEXT,  # items of one group, such as a tree's steps, share a fold and count as one cluster
    "truth": ("int64", UNKNOWN),
    "value": ("float64", None),  # the reference on an ordered scale: a rating, or an expert's credence
    "chance": ("float64", None),  # of being drawn for checking, where it was
    "also_right": ("object", None),  # further right positions, where a question has several
    "candidates": ("object", None),  # the item's own wording of the categories; it offers only that many
}
JUDGMENTS: Schema = {
    "item_row": ("int64", 0),
    "judge": ("category", ""),
    "variant": ("category", ""),
    "choice": ("int64", UNKNOWN),
    "credence": ("float64", None),
    "probabilities": ("object", None),
    "explanation": TEXT,
    "failure": ("category", ""),
    "tokens": ("int64", 0),
}
_APART_FROM_TRUTH = (
    *("judge_of", "choices", "scored", "groups", "replies", "votes", "variant_shares"),
    *("categories", "shares_categories", "columns", "places", "offered", "stated", "values"),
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
    """Judgments as parallel arrays: rows of the table, and positions among its items, judges and `columns`."""

    rows: Ints
    items: Ints
    judges: Ints
    choices: Ints


@dataclass(frozen=True, eq=False)
class JudgmentTable:
    """Treat the frames as read-only. Columns of ITEMS and JUDGMENTS that are not given take their defaults.

    Attributes:
        items: A row an item. `truth` is a position among `categories`.
        judgments: A row for each item, judge and variant. `item_row` is a position in `items`, `judge` a name in
            `judges`, `choice` a position among `categories`, and `failure` one of `failures.FAILURES` or "".
            A row with neither a choice nor a failure is unusable.
        judges: Every judge by name, in the order shown. Detectives are audited, but enter no aggregator.
        scale: Of the answers. On an ordered one, `credence` holds them, and `choice` follows from it and `threshold`.
        metadata: A row an item and a column of text for each way to slice them; "" where an item has no value.
        provenance: The label that goes wherever this data appears, such as "simulated".
        noun: What the items are called in a sentence.
        ties_share_credit: Whether an item's several right answers are a tie, so that each is worth only its share.
        variants: "order" or "repeat" for each variant of which that is known.
        criterion: The name of what the judges were asked, if it has one.
        sampling: A sentence on how the items with a `chance` were drawn.
    """

    items: pd.DataFrame
    judgments: pd.DataFrame
    judges: Mapping[str, Judge]
    scale: Scale
    metadata: pd.DataFrame = field(default_factory=pd.DataFrame)
    threshold: float = 50
    name: str = ""
    provenance: str = ""
    noun: str = "item"
    ties_share_credit: bool = False
    variants: Mapping[str, str] = field(default_factory=dict)
    criterion: str = ""
    sampling: str = ""

    def __post_init__(self) -> None:
        items, judgments = conform(self.items, ITEMS), conform(self.judgments, JUDGMENTS)
        if self.scale.is_ordered:
            judgments["choice"] = self.scale.positions(self.scale.values(judgments["credence"]), self.threshold)
        metadata = self.metadata.reset_index(drop=True).reindex(items.index)
        vars(self).update(items=items, judgments=judgments, metadata=metadata)

    @property
    def measure(self) -> str:
        return self.scale.measure

    @cached_property
    def categories(self) -> tuple[str, ...]:
        return self.scale.categories

    @property
    def is_open(self) -> bool:
        """Whether there are too many categories to give each a column."""
        return len(self.categories) > MOST_SHARED_COLUMNS

    @cached_property
    def places(self) -> Ints:
        """Each judgment's choice as a position among its item's `columns`; UNKNOWN where it failed."""
        if not self.is_open:
            return self.choices
        ranks = pd.Series(self.choices).where(self.choices != UNKNOWN).groupby(self.item_of).rank("dense")
        return np.asarray(ranks.fillna(0).to_numpy(int) - 1)

    @cached_property
    def columns(self) -> Ints:
        """Items × columns: the category of each cell in an aggregator's answer. It is UNKNOWN for a spare cell."""
        if not self.is_open:
            return np.broadcast_to(np.arange(len(self.categories)), (len(self.items), len(self.categories)))
        columns, named = np.full((len(self.items), self.places.max(initial=1) + 1), UNKNOWN), self.places != UNKNOWN
        columns[self.item_of[named], self.places[named]] = self.choices[named]
        return columns

    @property
    def shape(self) -> tuple[int, ...]:
        """Items × columns: the shape of an aggregator's answer."""
        return self.columns.shape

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
    def values(self) -> Floats:
        """Each judgment's value on the scale; NaN where it failed."""
        values = self.scale.values(self.judgments["credence"]) if self.scale.is_ordered else self.choices
        return np.where(self.choices == UNKNOWN, np.nan, values)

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
    def expected(self) -> Floats:
        """Each item's reference on an ordered scale: its `value`, or in a table that has none, its truth's."""
        values = self.items["value"].to_numpy()
        return np.where(self.has_truth, self.scale.points[self.truth], np.nan) if np.isnan(values).all() else values

    @cached_property
    def rights(self) -> pd.Series:
        """The position of every right answer, by that of its item."""
        known, also = np.flatnonzero(self.has_truth), self.items["also_right"].dropna()
        others = [(item, right) for item, own in also.items() for right in own if right != self.truth[item]]
        items, rights = np.r_[np.c_[known, self.truth[known]], np.array(others, dtype=int).reshape(-1, 2)].T
        return pd.Series(rights, items)

    @cached_property
    def right(self) -> Bools:
        """Items × columns: the right answers. An item of unknown truth has none."""
        items, right = self.rights.index.to_numpy(), np.zeros(self.shape, bool)
        rows, columns = (self.columns[items] == self.rights.to_numpy()[:, None]).nonzero()
        right[items[rows], columns] = True
        return right

    @cached_property
    def worth(self) -> Floats:
        """Items × columns: what each answer earns, from 0 to 1."""
        return np.asarray(self.right / (self.right.sum(axis=1, keepdims=True).clip(1) if self.ties_share_credit else 1))

    @cached_property
    def offered(self) -> Bools:
        """Items × columns: what could be chosen. Of open answers, that is what the panel named, if it named any."""
        if self.is_open:
            named = self.tally() > 0
            return np.asarray(named | ~named.any(axis=1, keepdims=True))
        sizes = self.items["candidates"].dropna().map(len).reindex(self.items.index, fill_value=len(self.categories))
        return np.asarray(self.columns < sizes.to_numpy(int)[:, None])

    @cached_property
    def shares_categories(self) -> bool:
        """Whether a column means the same on every item. A question's "B" does not."""
        return not self.is_open and bool(self.items["candidates"].isna().all())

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
    def variant_kinds(self) -> set[str]:
        """What the named variants are: "order", "repeat", and "" where that was not stated."""
        return {self.variants.get(name, "") for name in self.judgments["variant"].unique() if name}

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
            return Votes(rows, self.item_of, self.judge_of, self.places)
        return Votes(rows, self.item_of[rows], self.judge_of[rows], self.places[rows])

    def tally(self, weights: Floats | Bools | float = 1.0) -> Floats:
        """Items × columns: the `votes`, each times one of `weights`. A judge's variants share its one vote."""
        votes = self.votes
        return totals((votes.items, votes.choices), self.variant_shares[votes.rows] * weights, self.shape)

    @cached_property
    def stated(self) -> tuple[Votes, Floats]:
        """Every probability that came with one of the `votes`, and whose it is for which column."""
        given = self.judgments["probabilities"].take(self.votes.rows).dropna().explode().dropna()
        rows, columns = given.index.to_numpy(int), given.groupby(level=0).cumcount().to_numpy(int)
        return Votes(rows, self.item_of[rows], self.judge_of[rows], columns), given.to_numpy(float)

    def mean_values(self, judges: Bools) -> Floats:
        """Each item's mean value from the `judges` marked, whose variants share their weight; NaN if there is none."""
        weights = self.variant_shares * judges[self.judge_of] * (self.choices != UNKNOWN)
        count, total = (
            np.bincount(self.item_of, weights * x, len(self.items)) for x in (1, np.nan_to_num(self.values))
        )
        return np.asarray((total / np.where(count > 0, count, np.nan)).round(9))

    def names(self, item: int, marked: Bools) -> list[str]:
        """The categories of the `marked` columns of the `item` at this position."""
        return [self.categories[category] for category in self.columns[item][marked]]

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

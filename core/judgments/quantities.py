"""What is to be estimated of some items, such as the share that pass, with what the judges and the checks say of it."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, known_means
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.aggregators import leaders, shares
from voirdire.core.judgments.correction import Observations
from voirdire.core.judgments.reference import Scoring
from voirdire.core.judgments.sampling import looks_uniform, unchecked_stratum
from voirdire.core.judgments.scales.categories import as_boolean
from voirdire.core.judgments.slices import sliceable
from voirdire.core.words import count, listing, percent, plain

_MOST_OFFERED = 64


@dataclass(frozen=True, eq=False)
class Quantity:
    """Every array has an entry for each item.

    Attributes:
        verdicts: The panel's own answer, whose mean is the raw figure; NaN where it gave none.
        disputed: Whether the judges disagree.
        category: Whose share is meant; "" for that of true items, and for a mean rating.
        judges: The names of the panel.
        checked_against: What the checks come from, in a sentence.
        sampling: How the checked items were drawn, where that is on record.
    """

    seen: Observations
    verdicts: Floats
    disputed: Bools
    metadata: pd.DataFrame = field(default_factory=pd.DataFrame)
    category: str = ""
    noun: str = "item"
    provenance: str = ""
    judges: tuple[str, ...] = ()
    checked_against: str = "the truth"
    sampling: str = ""

    @property
    def name(self) -> str:
        """As a heading."""
        return "Mean rating" if self.seen.rating_span else f"Share {f'“{self.category}”' if self.category else 'true'}"

    def words(self, value: float) -> str:
        """One of its `value`s in a sentence."""
        return plain(value) if self.seen.rating_span else percent(value)

    @cached_property
    def raw(self) -> float:
        return float(known_means(np.zeros(len(self.verdicts), int), self.verdicts, 1)[0])

    @cached_property
    def _is_high(self) -> Bools:
        return np.asarray(self.verdicts > (self.raw if self.seen.rating_span else 0.5))

    @cached_property
    def looks_random(self) -> bool:
        """False where no chances are known, and the judges answer the checked items clearly unlike the others."""
        seen = self.seen
        marks = (self._is_high, self.disputed)
        return seen.has_chances or all(looks_uniform(mark, seen.checked, seen.groups) for mark in marks)

    @cached_property
    def blind_spot(self) -> str:
        """Why the checked items cannot stand for the rest, or ""."""
        if self.seen.has_chances or self.seen.checked.all():
            return ""
        said = f"“{self.category}”"
        sides = ("reject", "accept") if not self.category else (f"do not call {said}", f"call {said}")
        strata = {
            "on which the judges {}": pd.Series(self.disputed).map({False: "agree", True: "disagree"}),
            "that the judges {}": pd.Series(self._is_high).map(
                dict(zip((False, True), ("rate low", "rate high") if self.seen.rating_span else sides, strict=True))
            ),
            **{f"whose {name} is “{{}}”": self.metadata[name] for name in sliceable(self.metadata)},
        }
        if not (missed := unchecked_stratum(strata, self.seen.checked, self.seen.groups)):
            return ""
        return (
            f"None of the {count(missed[1], self.noun)} {missed[0]} was checked, so nothing is known of them, and the "
            f"{self.seen.checked.sum():,} checked ones cannot stand for the rest. Draw a sample, and check that."
        )

    def describe_data(self) -> str:
        """The opening of a methods paragraph."""
        seen, checked = self.seen, int(self.seen.checked.sum())
        groups, alone = len(np.unique(seen.groups)), int((seen.checked & np.isnan(seen.chances)).sum())
        panel = f" by {count(len(self.judges), 'judge')} ({listing(self.judges, 5)})" * bool(self.judges)
        sentences = [f"{count(len(seen.truth), self.noun)} were judged{panel}."]
        if checked == len(seen.truth):
            sentences.append(f"All were checked against {self.checked_against}.")
        elif checked:
            sentences.append(f"Of these, {checked:,} were checked against {self.checked_against}.")
            if seen.has_chances:
                sentences += [self.sampling, "Each is weighted by the inverse of its chance of being drawn."]
                sentences.append(f"The {alone:,} that were not drawn stand only for themselves." * bool(alone))
            else:
                sentences.append("They are assumed to be a uniform random sample.")
        sentences.append(f"Errors are clustered in {groups:,} groups." * (groups < len(seen.truth)))
        return " ".join(filter(None, sentences))

    def thinned(self, checked: int | None, seed: int = 0) -> Quantity:
        """As if only so many of the `checked` items had been, drawn with this `seed`; with None, as it is."""
        if checked is None or checked >= self.seen.checked.sum():
            return self
        return replace(self, seen=self.seen.thinned(checked, seed))


def categories_on_offer(scoring: Scoring) -> list[str]:
    """The categories of `scoring` whose share can be asked for. The first is a yes, or else the commonest answer."""
    table = scoring.table
    said = np.bincount(table.choices[table.votes.rows], minlength=len(table.categories))
    commonest = [table.categories[place] for place in np.argsort(-said, kind="stable")[:_MOST_OFFERED]]
    return sorted(commonest, key=lambda name: as_boolean(name) is not True)


def quantity_of(scoring: Scoring, category: str | None = None, worths: Floats | None = None) -> Quantity:
    """The mean rating in `scoring`, or the share of a `category`, or else the mean of each category's `worths`."""
    table = scoring.table
    if scoring.reference == "peers":  # the judges' own consensus checks nothing
        table = table.without_truth().with_panel(scoring.referees)
    if not table.items["candidates"].isna().all():
        raise CannotCompute("Each question has its own candidates, so no category has a share.")
    tally, span, named = table.tally(), None, ""
    if table.scale.ranked_by == "correlation" and category is None and worths is None:
        said = verdicts = table.mean_values(table.on_panel)
        truth, span = np.where(table.has_truth, table.expected, np.nan), table.scale.span
    else:
        if worths is None:
            worths, named = _share_of(scoring, category)
        by_column, voted = worths[table.columns], np.where(tally.any(axis=1), 1, np.nan)
        said, verdicts = ((shares(own * 1.0) * by_column).sum(axis=1) * voted for own in (tally, leaders(tally)))
        truth = known_means(table.rights.index.to_numpy(), worths[table.rights.to_numpy()], len(table.items))
    return Quantity(
        Observations(said, truth, table.items["chance"].to_numpy(), table.groups, span),
        verdicts,
        (tally > 0).sum(axis=1) > 1,
        table.metadata,
        "" if table.scale.has_threshold and named == "true" else named,
        table.noun,
        table.provenance,
        tuple(name for name, sits in zip(table.judges, table.on_panel, strict=True) if sits),
        scoring.reference_name,
        table.sampling,
    )


def _share_of(scoring: Scoring, category: str | None) -> tuple[Floats, str]:
    names, scale = scoring.table.categories, scoring.table.scale
    wanted = categories_on_offer(scoring)[0] if category is None else category
    if wanted not in names and (value := scale.read(wanted)) is not None:
        wanted = scale.words(value)
    if wanted not in names:
        raise VoirdireError(f"There is no category “{category}”. The categories are: {listing(names, 20)}.")
    return np.asarray(np.arange(len(names)) == names.index(wanted), dtype=float), wanted

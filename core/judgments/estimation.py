"""A share or a mean rating when only a sample was checked: the raw figure, the checked one, and the corrected one."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from voirdire.core.arrays import Ints, known_means
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.correction import FEWEST_CHECKED, Means, corrected_means
from voirdire.core.judgments.intervals import LEVEL, Estimate
from voirdire.core.judgments.quantities import Quantity
from voirdire.core.judgments.slices import sliced
from voirdire.core.words import count, plain


@dataclass(frozen=True)
class ShareEstimate:
    """Three answers to how large a `quantity` is.

    Attributes:
        rate: The judges' answers, corrected by the checked items.
        judges_only: The judges' own figure on all items, which is as biased as they are.
        checked_only: The figure from the checked items alone.
        looks_random: False where checked and unchecked items are judged clearly differently.
        labels_saved: How many more checks, drawn uniformly, it would take to be as precise without the judges.
    """

    rate: Estimate
    judges_only: float
    checked_only: Estimate
    checked: int
    unchecked: int
    confidence: float
    looks_random: bool
    provenance: str
    labels_saved: int
    quantity: Quantity = field(repr=False, compare=False)

    @property
    def conclusion(self) -> str:
        quantity, words = self.quantity, self.quantity.words
        bounds = f"({plain(100 * self.confidence)}% interval {words(self.rate.low)} to {words(self.rate.high)})"
        if quantity.seen.rating_span:
            found, raw = f"mean rating is {words(self.rate.value)} {bounds}", "give"
        else:
            named = f"“{quantity.category}”" if quantity.category else "true"
            found, raw = f"{words(self.rate.value)} are {named} {bounds}", "say" if quantity.category else "accept"
        found += "." if np.isnan(self.judges_only) else f", where the judges {raw} {words(self.judges_only)}."
        if not self.unchecked:
            opening = "the " * bool(quantity.seen.rating_span)
            return f"All {self.checked:,} were checked, so there is nothing to correct: {opening}{found}"
        saved = f"were worth {count(self.labels_saved, 'more label')}" if self.labels_saved else "saved no label"
        return (
            f"{'The estimated' if quantity.seen.rating_span else 'An estimated'} {found} The {self.checked:,} checked "
            f"ones alone would give {words(self.checked_only.low)} to {words(self.checked_only.high)}. The judges "
            f"{saved}.{'' if quantity.seen.has_chances else ' This holds if the checked ones were picked at random.'}"
        )

    @property
    def warning(self) -> str:
        return doubt_of_sample(self.quantity)

    @property
    def method(self) -> str:
        """A paragraph for a paper."""
        how = (
            "The estimate corrects the judges' answers by their errors on the checked ones, with prediction-powered "
            "inference (PPI++; Angelopoulos, Duchi and Zrnic, 2023). "
        )
        return (
            f"{self.quantity.describe_data()} {how * bool(self.unchecked)}Intervals are at "
            f"{plain(100 * self.confidence)}%, and are for the population from which the {self.quantity.noun}s came."
        )

    def labels_for(self, margin: float) -> int | None:
        """About how many more checks give an interval of ± this `margin`; None if checking all would not."""
        from scipy.special import ndtri

        now, total = ((self.rate.high - self.rate.low) / 2) ** 2, self.checked + self.unchecked
        if now <= margin**2:
            return 0
        floor = min(ndtri((1 + self.confidence) / 2) ** 2 * _spread(self.quantity) / total, now)
        if margin**2 <= floor or not self.unchecked:
            return None
        needed = 1 / (1 / total + (1 / self.checked - 1 / total) * (margin**2 - floor) / (now - floor))
        return max(1, math.ceil(needed) - self.checked)

    def by(self, column: str) -> pd.DataFrame:
        """A row for each `slice` of a metadata `column`, with the figures of `to_dict`; NaN where few were checked."""
        codes, values = sliced(self.quantity.metadata, column)
        return pd.DataFrame({"slice": values, **_figures(self.quantity, codes, len(values), self.confidence)[0]})

    def to_dict(self) -> dict[str, Any]:
        return {
            **self.rate.named("rate"),
            "judges_only": None if np.isnan(self.judges_only) else self.judges_only,
            **self.checked_only.named("checked_only", "checked_"),
            "checked": self.checked,
            "unchecked": self.unchecked,
            "confidence": self.confidence,
            "labels_saved": self.labels_saved,
            "quantity": self.quantity.name,
            "conclusion": self.conclusion,
            "method": self.method,
        }

    def to_frame(self) -> pd.DataFrame:
        everything = self.checked + self.unchecked
        rows = [
            ("judges, corrected", *vars(self.rate).values(), everything),
            ("checked only", *vars(self.checked_only).values(), self.checked),
            ("judges only", self.judges_only, np.nan, np.nan, everything),
        ]
        return pd.DataFrame(rows, columns=["method", "value", "low", "high", "items"])


def require_confidence(confidence: float) -> None:
    """Refuse a `confidence` that is no level of one."""
    if not 0.5 <= confidence < 1:
        raise VoirdireError(f"The confidence must be at least 0.5 and below 1, such as 0.9, not {confidence:g}.")


def doubt_of_sample(quantity: Quantity) -> str:
    """A warning where the checked items of a `quantity` do not look drawn at random, or ""."""
    return (
        "The judges answer the checked and the unchecked ones clearly differently, so the checked ones do not look "
        "like a random sample, and the estimate may be far off."
    ) * (not quantity.looks_random)


def _spread(quantity: Quantity) -> float:
    """The variance of the truth among all items."""
    seen = quantity.seen
    weights = np.maximum(seen.stands_for, 1)[seen.checked]
    return float(np.cov(seen.truth[seen.checked], aweights=weights, ddof=0))


def _figures(quantity: Quantity, keys: Ints, size: int, level: float) -> tuple[dict[str, Any], Means, Means]:
    both, alone = (corrected_means(quantity.seen, keys, size, level, lean=lean) for lean in (True, False))
    figures = {
        **{"rate": both.values, "low": both.low, "high": both.high},
        "judges_only": known_means(keys, quantity.verdicts, size),
        **{"checked_only": alone.values, "checked_low": alone.low, "checked_high": alone.high},
        **{"checked": both.checked, "unchecked": np.bincount(keys, minlength=size) - both.checked},
    }
    return figures, both, alone


def _labels_saved(quantity: Quantity, both: Means, alone: Means) -> int:
    """By the variances, but never more than the two intervals show."""
    seen, keys = quantity.seen, np.zeros(len(quantity.verdicts), int)
    if not both.errors[0] or not alone.errors[0]:
        return 0
    apart = corrected_means(replace(seen, groups=np.arange(len(keys))), keys, 1, lean=False).errors[0]
    by_widths = ((alone.high - alone.low) / (both.high - both.low))[0] ** 2
    gain = min(by_widths, (alone.errors / both.errors)[0] ** 2) * _spread(quantity) / apart**2
    return int(np.clip(round(gain - both.checked[0]), 0, len(keys) - both.checked[0])) if by_widths > 1 else 0


def estimate(quantity: Quantity, confidence: float = LEVEL) -> ShareEstimate:
    """The `quantity` in the population that its items come from, with intervals at `confidence`."""
    require_confidence(confidence)
    figures, both, alone = _figures(quantity, np.zeros(len(quantity.verdicts), int), 1, confidence)
    found = {name: values[0].item() for name, values in figures.items()}
    if np.isnan(found["rate"]):
        drawn = int(np.count_nonzero(quantity.seen.stands_for))
        known = f"{count(drawn, 'label')} in the sample" if quantity.seen.has_chances else count(drawn, "known truth")
        raise CannotCompute(
            f"By the judges alone, the {quantity.name[0].lower()}{quantity.name[1:]} is "
            f"{quantity.words(quantity.raw)}, but with {known} their errors cannot be measured. "
            f"Check at least {FEWEST_CHECKED} picked at random, and better 50."
        )
    if quantity.blind_spot:
        raise CannotCompute(quantity.blind_spot)
    return ShareEstimate(
        Estimate(found["rate"], found["low"], found["high"]),
        found["judges_only"],
        Estimate(found["checked_only"], found["checked_low"], found["checked_high"]),
        found["checked"],
        found["unchecked"],
        confidence,
        quantity.looks_random,
        quantity.provenance,
        _labels_saved(quantity, both, alone),
        quantity,
    )

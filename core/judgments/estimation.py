"""The share of true items when only a random few were checked, by prediction-powered inference.

The judges' verdicts on the unchecked items are corrected by their errors on the checked ones. A weight from 0 to 1 says
how far to lean on them, so that useless judges cost nothing (Angelopoulos, Duchi and Zrnic's PPI++).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.judgments.intervals import LEVEL, Estimate, proportion
from voirdire.core.words import count, percent, plain

_FEWEST_CHECKED = 5
# With this many checked items of each verdict and truth, the normal interval needs no help.
_AMPLE = 10


@dataclass(frozen=True)
class ShareEstimate:
    """Three answers to how many items are true.

    Attributes:
        rate: The judges' verdicts, corrected by the checked items.
        judges_only: The share of all items that the judges accept, which is as biased as they are.
        checked_only: The share of true items among the checked ones.
        looks_random: False where checked and unchecked items are accepted at clearly different rates.
    """

    rate: Estimate
    judges_only: float
    checked_only: Estimate
    checked: int
    unchecked: int
    confidence: float
    looks_random: bool
    provenance: str = ""

    @property
    def conclusion(self) -> str:
        rate = self.rate
        found = (
            f"{percent(rate.value)} are true ({plain(100 * self.confidence)}% interval "
            f"{percent(rate.low)} to {percent(rate.high)}), where the judges accept {percent(self.judges_only)}."
        )
        if not self.unchecked:
            return f"All {self.checked:,} were checked, so there is nothing to correct: {found}"
        return (
            f"An estimated {found} The {self.checked:,} checked ones alone would give {percent(self.checked_only.low)} "
            f"to {percent(self.checked_only.high)}. This holds if they were picked at random."
        )

    @property
    def warning(self) -> str:
        if self.looks_random:
            return ""
        return (
            "The judges accept the checked and the unchecked ones at clearly different rates, so the checked ones do "
            "not look like a random sample, and the estimate may be far off."
        )

    def to_dict(self) -> dict[str, float | str]:
        return {
            "rate": self.rate.value,
            "low": self.rate.low,
            "high": self.rate.high,
            "judges_only": self.judges_only,
            "checked_only": self.checked_only.value,
            "checked_low": self.checked_only.low,
            "checked_high": self.checked_only.high,
            "checked": self.checked,
            "unchecked": self.unchecked,
            "confidence": self.confidence,
            "conclusion": self.conclusion,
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


def _prediction_powered(truth: Floats, verdicts: Floats, others: Floats, level: float) -> Estimate:
    from scipy.special import ndtri

    spread = np.concatenate([verdicts, others]).var(ddof=1) * (1 + len(truth) / len(others))
    weight = np.clip(np.cov(truth, verdicts, bias=True)[0, 1] / spread, 0, 1) if spread else 0
    errors = truth - weight * verdicts
    value = float(weight * others.mean() + errors.mean())
    margin = float(ndtri((1 + level) / 2) * np.sqrt(weight**2 * others.var() / len(others) + errors.var() / len(truth)))
    return Estimate(value, value - margin, value + margin)


def _corrected(truth: Floats, verdicts: Floats, others: Floats, level: float) -> Estimate:
    found = [_prediction_powered(truth, verdicts, others, level)]
    if np.bincount((2 * truth + verdicts).astype(int), minlength=4).min() < _AMPLE:
        # Judges who made no mistake on a few items would look flawless. As in Agresti and Coull's interval, one
        # imagined item of each verdict and truth shows what the sample could have missed.
        found.append(_prediction_powered(np.r_[truth, 0, 0, 1, 1], np.r_[verdicts, 0, 1, 0, 1], others, level))
    bounds = found[0].value, min(one.low for one in found), max(one.high for one in found)
    return Estimate(*np.clip(bounds, 0, 1).tolist())


def estimate_share(
    accepted: Bools, is_true: Bools, checked: Bools, confidence: float = LEVEL, provenance: str = ""
) -> ShareEstimate:
    """The share of true items in the population that these come from.

    Args:
        accepted: The judges' verdict on each item, at a setting that was not fitted to these truths.
        is_true: Each item's truth; it is read only where `checked`.
        checked: The items whose truth is known, which must be a random sample.
        confidence: The level of the intervals.
        provenance: The label that goes wherever this data appears.
    """
    from scipy.stats import fisher_exact

    require_confidence(confidence)
    if checked.sum() < min(_FEWEST_CHECKED, len(checked)):
        raise CannotCompute(
            f"The judges accept {percent(accepted.mean())}, but with {count(int(checked.sum()), 'known truth')} their "
            f"errors cannot be measured. Check at least {_FEWEST_CHECKED} picked at random, and better 50."
        )
    truth, verdicts, others = (part.astype(float) for part in (is_true[checked], accepted[checked], accepted[~checked]))
    alone = proportion(float(truth.sum()), len(truth), confidence)
    by_verdict = [[int(part.sum()), int(len(part) - part.sum())] for part in (verdicts, others)]
    return ShareEstimate(
        rate=_corrected(truth, verdicts, others, confidence) if len(others) else alone,
        judges_only=float(accepted.mean()),
        checked_only=alone,
        checked=len(truth),
        unchecked=len(others),
        confidence=confidence,
        looks_random=bool(fisher_exact(by_verdict).pvalue >= 0.005),
        provenance=provenance,
    )

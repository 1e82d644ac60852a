"""The exact test of a precision against its floor, and how many items it would take to pass it."""

import numpy as np
from numpy.typing import ArrayLike

from voirdire.core.arrays import Floats, Ints
from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.estimation import require_confidence
from voirdire.core.words import count, plain, significant

_MOST_ITEMS = 1_000_000
_Z_OF_80_PERCENT = 0.8416


def require_goal(min_precision: float, confidence: float, seed: int) -> None:
    """Refuse a floor `min_precision`, a `confidence` or a `seed` that no guarantee can have."""
    require_confidence(confidence)
    if not 0 < min_precision < 1 or seed < 0:
        raise VoirdireError("The precision floor must lie above 0 and below 1, and the seed must be at least 0.")


def p_values(right: ArrayLike, wrong: ArrayLike, floor: float) -> Floats:
    """The chance of so many `right` beside so few `wrong`, were the precision just `floor`."""
    from scipy.special import betainc

    return np.where(np.greater(right, 0), betainc(np.maximum(right, 1e-9), np.add(wrong, 1), floor), 1.0)


def more_to_pass(right: float, wrong: float, items: int, floor: float, risk: float, tested: float = 1) -> int | None:
    """How many more than these `items` a setting with so many `right` and `wrong` needs, to pass four times in five.

    The test is of the `floor` at this `risk`, on the share of items that is `tested`. None where no number is in sight.
    """
    sizes, margin = np.geomspace(10, _MOST_ITEMS, 1000), right / max(right + wrong, 1) - floor
    share = tested * (right + wrong) / items
    accepted = (sizes * share - _Z_OF_80_PERCENT * np.sqrt(sizes * share * (1 - share))).clip(0)
    # Where hindsight says that the items were enough, the failed test says that the margin is overstated.
    for believed in (1, 0.5, 0.25) if margin > 0 else ():
        failing = max(0, 1 - floor - believed * margin)
        errors = accepted * failing + _Z_OF_80_PERCENT * np.sqrt(accepted * failing * (1 - failing))
        enough = p_values(accepted - errors, errors, floor) <= risk
        if enough.any() and (more := sizes[enough.argmax()] - items) > 0:
            return int(10 * np.ceil(float(significant(more)) / 10))
    return None


def none_certified(min_precision: float, confidence: float, more: int | None, unit: str) -> str:
    """That no setting reaches `min_precision` with this `confidence`, and how many `more` of the `unit` would do."""
    goal = f"a precision of {plain(min_precision, 6)} with {plain(100 * confidence)}% confidence"
    none = f"No setting can be certified for {goal}."
    if more is None:
        return f"{none} None stands reliably enough above that floor to say how many more {unit}s would do."
    return (
        f"{none} About {count(more, f'more {unit}')} of known truth would be needed, if the most "
        "promising setting is as good as it looks. That is a rough guess, and more likely too low than too high."
    )


def one_of_each(groups: Ints, seed: int) -> Ints:
    """A position for each number in `groups`, drawn with `seed`, in rising order. The test needs independent items."""
    shuffled = np.random.default_rng([seed, 1]).permutation(len(groups))
    return np.sort(shuffled[np.unique(groups[shuffled], return_index=True)[1]])

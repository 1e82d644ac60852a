"""Which items to check, and whether those that were checked can stand for the rest."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from voirdire.core.arrays import Bools, Floats, Ints, known_means
from voirdire.core.judgments.aggregators import shares
from voirdire.core.judgments.table import JudgmentTable

STRATEGIES = {"uniform": "uniformly", "uncertain": "more often where the judges are unsure"}
# Half of each chance is uniform, so that a mistake of which the judges are sure never weighs more than twice as much.
_UNIFORM_PART = 0.5
_NEVER_BY_CHANCE, _RARELY_BY_CHANCE = 0.001, 0.005


def doubts(table: JudgmentTable) -> Floats:
    """How far the panel's answer on each item of the `table` is likely to be off; NaN where it gave none."""
    if table.scale.has_threshold:
        chance = table.mean_values(table.on_panel) / 100
        return np.asarray(np.sqrt(chance * (1 - chance)))
    if table.scale.is_ordered:
        votes = table.votes
        deviations = table.values[votes.rows] - table.mean_values(table.on_panel)[votes.items]
        return np.sqrt(known_means(votes.items, deviations**2, len(table.items)))
    split = shares(table.tally())
    return np.where(split.any(axis=1), np.sqrt((1 - (split**2).sum(axis=1)).clip(0)), np.nan)


def draw(doubt: Floats, size: int, seed: int) -> tuple[Ints, Floats]:
    """The positions of `size` items in random order, and each one's chance, which grows with its `doubt`.

    It is systematic sampling from a shuffled list, which gives every item exactly its chance.
    """
    random, mean = np.random.default_rng(seed), doubt.mean()
    wanted = _UNIFORM_PART + (1 - _UNIFORM_PART) * (doubt / mean if mean else np.ones(len(doubt)))
    chances = np.zeros(len(doubt))
    while (left := size - chances.sum()) > 1e-9:  # what a certain item cannot take goes to the others
        room = wanted * (chances < 1)
        chances = np.minimum(chances + left * room / room.sum(), 1)
    order = random.permutation(len(doubt))
    hit = np.searchsorted(np.cumsum(chances[order]), random.uniform(1e-6, 1 - 1e-6) + np.arange(size))
    drawn = random.permutation(order[hit])
    return drawn, chances[drawn].round(12)


def joined_chances(earlier: Floats, later: Floats) -> Floats:
    """The chances of an `earlier` draw and then of a `later` one from what was left, as those of one sample.

    Each draw gives an unbiased estimate, the later with the earlier items as known. These are the weights of the mean
    of the two by their sizes (Des Raj's estimator), which needs no item's chance in a draw that it was not in.
    """
    drawn = np.count_nonzero(earlier < 1)
    part = drawn / (drawn + len(later)) if (later < 1).any() else 0
    return np.asarray(1 / np.r_[part / earlier + 1 - part, (1 - part) / later])


def unchecked_stratum(strata: Mapping[str, pd.Series], checked: Bools, groups: Ints) -> tuple[str, int] | None:
    """The words for a kind of item that a uniform sample could not have missed, yet none was `checked`; and its size.

    `strata` map a phrase with {} to each item's value. Items of one of the `groups` may have been drawn together.
    """
    draws, missed, tests = len(np.unique(groups[checked])), [], 0
    for phrase, values in strata.items():
        codes, names = values.factorize(use_na_sentinel=False)
        sizes, tests = np.bincount(codes), tests + len(names)
        absent = np.flatnonzero(np.bincount(codes, checked) == 0)
        missed += [(phrase.replace("{}", str(names[code])), int(sizes[code])) for code in absent]
    largest = max(missed, key=lambda stratum: stratum[1], default=None)
    return largest if largest and tests * (1 - largest[1] / len(checked)) ** draws < _NEVER_BY_CHANCE else None


def looks_uniform(marks: Bools, checked: Bools, groups: Ints) -> bool:
    """False where the `checked` items and the others bear these `marks` at clearly different rates."""
    from scipy.stats import fisher_exact

    counts = np.bincount(2 * checked + marks, minlength=4).reshape(2, 2)
    independent = len(np.unique(groups[checked])) / max(int(checked.sum()), 1)
    return bool(fisher_exact(np.round(counts * independent).astype(int)).pvalue >= _RARELY_BY_CHANCE)

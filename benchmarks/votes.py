"""The grid of a panel's votes, against counting them with pandas."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from voirdire.benchmarks.measuring import Comparison, seconds
from voirdire.core.auditing import audit_of
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.votes.sweep import VoteSweep
from voirdire.core.studies.about import About
from voirdire.core.studies.study import Study

_LETTERS = ("A", "B", "C", "D")


def simulated_panel(items: int = 100_000, judges: int = 14) -> Study:
    """So many `items` of four options, each answered by the same `judges` of differing skill."""
    random, (item, judge) = np.random.default_rng(0), np.indices((items, judges)).reshape(2, -1)
    truth, guesses = random.choice(_LETTERS, items), random.choice(_LETTERS, len(item))
    choices = np.where(random.random(len(item)) < random.uniform(0.4, 0.8, judges)[judge], truth[item], guesses)
    names, trees = (
        np.array([f"S{number}" for number in range(judges)]),
        pd.DataFrame({"tree": np.arange(items).astype(str)}),
    )
    judgments = pd.DataFrame({"step_row": item, "judge": names[judge], "choice": choices})
    about = About(origin="simulated", criteria=(Criterion(scale=Categories(_LETTERS)),))
    return Study(
        "panel", trees.assign(category=truth), trees, judgments, dict.fromkeys(names.tolist(), "simulated"), about
    )


def grid() -> Iterator[Comparison]:
    """Both start from the votes in memory. Ours ranks the judges on each fold, and counts all 105 settings."""
    study = simulated_panel()
    audits = iter([audit_of(study) for _ in range(3)])
    votes = study.judgments[["step_row", "choice"]]
    ours = seconds(lambda: VoteSweep(next(audits)).counts, 3)
    yield Comparison(
        "The grid of 100,000 items by 14 judges", ours, seconds(lambda: votes.groupby(list(votes)).size(), 3), 3
    )

"""The grid of a panel's votes, against counting them with pandas; and corrected figures, against the audit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from voirdire.benchmarks.measuring import Comparison, seconds
from voirdire.core import notebook
from voirdire.core.auditing import audit_of
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.votes.sweep import VoteSweep
from voirdire.core.studies.about import About
from voirdire.core.studies.schema import metadata_text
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


def corrections() -> Iterator[Comparison]:
    """Each starts from a study in memory, of twenty systems' outputs, of which one in twenty was checked."""
    whole = simulated_panel(200_000, 5)
    systems = [metadata_text({"system": f"System {number % 20}"}) for number in range(len(whole.trees))]
    checked = np.random.default_rng(0).random(len(systems)) < 0.05
    study = replace(
        whole, trees=whole.trees.assign(metadata=systems, category=whole.trees["category"].where(checked, ""))
    )
    baseline = seconds(lambda: notebook.audit(study).to_dict(), 3)
    ours = {
        "An estimate": lambda: notebook.estimate(study).by("system"),
        "A ranking": lambda: notebook.rank(study).to_dict(),
    }
    for work, compute in ours.items():
        yield Comparison(f"{work} of 1,000,000 judgments, against their audit", seconds(compute, 3), baseline, 1)

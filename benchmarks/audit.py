"""Dawid-Skene against crowd-kit, and how the whole audit grows with the data."""

import time
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from voirdire.benchmarks.measuring import Comparison
from voirdire.core.judgments.aggregators.dawid_skene import DawidSkene
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.table import Judge, JudgmentTable
from voirdire.core.notebook import audit

_CATEGORIES = ("a", "b", "c")
_JUDGES_AN_ITEM = 5


def simulated_crowd(judgments: int, judges: int, seed: int = 0) -> JudgmentTable:
    """So many `judgments` among three categories, five an item, by `judges` of differing skill. All follows `seed`."""
    random, items = np.random.default_rng(seed), judgments // _JUDGES_AN_ITEM
    truth, item_of = random.integers(len(_CATEGORIES), size=items), np.arange(items).repeat(_JUDGES_AN_ITEM)
    steps = random.integers(1, max(2, judges // _JUDGES_AN_ITEM + 1), size=(items, _JUDGES_AN_ITEM))
    judge_of = ((random.integers(judges, size=(items, 1)) + steps.cumsum(axis=1)) % judges).ravel()
    knows = random.random(len(item_of)) < random.uniform(0.2, 0.8, judges)[judge_of]
    choices = np.where(knows, truth[item_of], random.integers(len(_CATEGORIES), size=len(item_of)))
    names = [f"S{number}" for number in range(judges)]
    return JudgmentTable(
        pd.DataFrame({"item": np.arange(items).astype(str), "truth": truth}),
        pd.DataFrame({"item_row": item_of, "judge": pd.Categorical.from_codes(judge_of, names), "choice": choices}),
        dict.fromkeys(names, Judge("simulated")),
        Categories(_CATEGORIES),
        metadata=pd.DataFrame({"topic": random.integers(8, size=items).astype(str)}),
        provenance="simulated",
    )


def _processor_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _against_crowd_kit() -> Comparison:
    """Each starts from its own DataFrames, and stops by its own default rule."""
    from crowdkit.aggregation import DawidSkene as Theirs

    crowd = simulated_crowd(1_000_000, 500)
    frame = pd.DataFrame({"task": crowd.item_of, "worker": crowd.judge_of, "label": crowd.choices})
    answers = {}

    def ours() -> None:
        table = JudgmentTable(crowd.items, crowd.judgments, crowd.judges, crowd.scale)
        answers["ours"] = DawidSkene().fit(table).predict_proba(table).argmax(axis=1)

    def theirs() -> None:
        answers["theirs"] = Theirs().fit_predict(frame).sort_index().to_numpy()

    times = _processor_seconds(ours), _processor_seconds(theirs)
    alike = np.mean(answers["ours"] == answers["theirs"])
    return Comparison(f"Dawid-Skene on 1,000,000 judgments, against crowd-kit ({alike:.2%} alike)", *times, 1 / 10)


def _growth(judges: int) -> Comparison:
    def whole_audit(judgments: int) -> float:
        crowd = simulated_crowd(judgments, judges)
        return _processor_seconds(lambda: audit(crowd, by="topic").to_dict())

    return Comparison(
        f"The whole audit of {judges:,} judges: 1,000,000 judgments against 100,000",
        whole_audit(1_000_000),
        whole_audit(100_000),
        12,
    )


def at_scale() -> Iterator[Comparison]:
    """In processor time, on simulated crowds."""
    audit(simulated_crowd(1000, 5)).to_dict()  # so that no import is timed
    yield _against_crowd_kit()
    yield from map(_growth, (5, 5000))

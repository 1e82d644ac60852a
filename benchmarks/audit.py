"""Dawid-Skene against crowd-kit, and how the whole audit grows with the data."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from voirdire.benchmarks.measuring import Comparison
from voirdire.core.auditing import Audited
from voirdire.core.judgments.aggregators.dawid_skene import DawidSkene
from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.table import Judge, JudgmentTable
from voirdire.core.notebook import audit, load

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


def _whole_audit(source: Audited, by: str | None = None) -> None:
    audit(source, by).to_dict()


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
        return _processor_seconds(partial(_whole_audit, crowd, "topic"))

    return Comparison(
        f"The whole audit of {judges:,} judges: 1,000,000 judgments against 100,000",
        whole_audit(1_000_000),
        whole_audit(100_000),
        12,
    )


def _distinct_answers() -> Iterator[Comparison]:
    """12 judges are each right on 80% of 1,319 sums, and else name any number below the bound."""
    measured = []
    for bound in (4000, 10):
        random = np.random.default_rng(0)
        truth = random.integers(bound, size=1319).repeat(12)
        said = np.where(random.random(len(truth)) < 0.8, truth, random.integers(bound, size=len(truth)))
        item, judge = np.divmod(np.arange(len(truth)), 12)
        study = load(pd.DataFrame({"item": item, "judge": judge, "choice": said, "truth": truth}))
        taken = _processor_seconds(partial(_whole_audit, study))
        tracemalloc.start()
        _whole_audit(study)
        measured.append((len(study.scale.categories), taken, tracemalloc.get_traced_memory()[1] / 1e6))
        tracemalloc.stop()
    many, few = measured
    yield Comparison(f"The audit of {many[0]:,} distinct answers against {few[0]}", many[1], few[1], 3)
    yield Comparison("Its peak memory", many[2], few[2], 3, "MB")


def at_scale() -> Iterator[Comparison]:
    """In processor time, on simulated crowds."""
    _whole_audit(simulated_crowd(1000, 5))  # so that no import is timed
    yield from _distinct_answers()
    yield _against_crowd_kit()
    yield from map(_growth, (5, 5000))

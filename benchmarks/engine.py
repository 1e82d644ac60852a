"""Sweeps, fits and imports."""

import multiprocessing
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from voirdire.benchmarks.measuring import Comparison, seconds
from voirdire.core.formats.reading import read_study_file
from voirdire.core.formats.writers.export import study_bytes
from voirdire.core.store.studies import save_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import select_cohort
from voirdire.core.trees.engine import GRID, sweep
from voirdire.core.trees.fitting import fit
from voirdire.core.trees.simulation import simulate

_MEGABYTE = 1e6


def on_ought(study: Study) -> Iterator[Comparison]:
    """The sweep and the fit of `study`, against a plain loop over its steps and the percentiles."""
    cohort = select_cohort(study)
    steps = np.split(cohort.credences, cohort.step_starts[1:])
    plain = seconds(lambda: [[np.percentile(step, percentile) for step in steps] for percentile in GRID], 3)
    yield Comparison(
        "Full sweep, with choosing and sorting the cohort",
        seconds(lambda: sweep(select_cohort(study)), 51),
        plain,
        1 / 200,
    )
    yield Comparison("The whole of fit", seconds(lambda: fit(cohort), 5), plain, 1)


def _in_fresh_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def _seconds_and_memory(work: Callable[[], object]) -> tuple[float, float, float]:
    """Seconds, and the process's megabytes before the work and at its peak."""
    process, finished = psutil.Process(), threading.Event()
    samples = [process.memory_info().rss]

    def sample() -> None:
        while not finished.wait(0.005):
            samples.append(process.memory_info().rss)

    threading.Thread(target=sample).start()
    try:
        return seconds(work), samples[0] / _MEGABYTE, max(samples) / _MEGABYTE
    finally:
        finished.set()


def _three_million() -> tuple[float, float, float]:
    study = simulate(trees=100_000, steps=4, judges=8)
    taken, _, peak = _seconds_and_memory(lambda: sweep(select_cohort(study)))
    keys = [study.judgments[column].to_numpy() for column in ("credence", "step_row")]
    return taken, seconds(lambda: np.lexsort(keys), 3), peak


def _import_sweep_and_fit(file: Path) -> tuple[float, float]:
    def work() -> None:
        save_study(Workspace(file.with_suffix("")), study := read_study_file(file))
        fit(select_cohort(study))

    taken, before, peak = _seconds_and_memory(work)
    return taken, peak - before


def at_scale() -> Iterator[Comparison]:
    """Time and memory on large simulated studies."""
    taken, sorting, peak = _in_fresh_process(_three_million)
    yield Comparison("Sweep of 3.2 million judgments, their sorting included", taken, sorting, 5)
    yield Comparison("Its whole process's peak memory", peak, 1000, 1, "MB")
    measured = []
    with tempfile.TemporaryDirectory() as folder:
        for trees in (2_500, 25_000):
            (file := Path(folder, f"{trees}.csv")).write_bytes(study_bytes(simulate(trees, 4, 10), ".csv"))
            measured.append(_in_fresh_process(_import_sweep_and_fit, file))
    small, large = measured
    yield Comparison("Import, sweep and fit: 1 million judgments against 100,000", large[0], small[0], 12)
    yield Comparison("The memory that this adds", large[1], small[1], 12, "MB")

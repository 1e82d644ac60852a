"""What every benchmark shares."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Comparison:
    """`most` is the target: the greatest ratio of ours to the baseline's that meets it."""

    work: str
    ours: float
    baseline: float
    most: float
    unit: str = "s"

    def __str__(self) -> str:
        def words(ratio: float) -> str:
            return f"{ratio:.2f} × the baseline" if ratio >= 0.5 else f"1/{1 / ratio:.1f} of the baseline"

        ratio = self.ours / self.baseline
        outcome = "met" if ratio <= self.most else "MISSED"
        figures = f"{self.ours:.4g} against {self.baseline:.4g} {self.unit}"
        return f"{self.work}: {figures}, {words(ratio)}; target {words(self.most)}: {outcome}"


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median time that `work` takes over so many `repeats`."""
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)

"""Ask a run's panel again, and add the repeats and shuffles to that run."""

from dataclasses import dataclass, replace
from typing import TypedDict

from voirdire.core.panels.runs import Run
from voirdire.core.store.runs import change_run, load_run
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.running import further_passes, reseated


class StabilityResult(TypedDict):
    run: str


@dataclass(frozen=True)
class StabilityJob(JobSpec[StabilityResult]):
    """The run ends with at least so many `repeats` and `shuffles`; passes that it has are never taken away."""

    job_kind = "stability"

    run: str
    repeats: int
    shuffles: int

    @property
    def title(self) -> str:
        return f"Measure the stability of {self.run}"

    def work(self, pool: ModelPool) -> StabilityResult:
        run = load_run(pool.workspace, self.run)
        panel = reseated(pool, run)
        sizes = {"repeats": max(self.repeats, len(run.repeats)), "shuffles": max(self.shuffles, len(run.shuffles))}
        repeats, shuffles = further_passes(panel, run, **sizes)

        def measured(now: Run) -> Run:
            return replace(
                now,
                repeats=[now.repeats[0], *repeats],
                shuffles=shuffles,
                settings={**now.settings, **sizes},
                command=replace(panel.spec, **sizes).command(now.set_name),  # type: ignore[arg-type]
            )

        return {"run": change_run(pool.workspace, self.run, measured).name}

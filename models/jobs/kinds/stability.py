"""Ask a run's panel again, and add the repeats and shuffles to that run."""

from dataclasses import dataclass, replace

from voirdire.core.panels.runs import Run
from voirdire.core.store.runs import change_run, load_run
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.running import further_passes, reseated


@dataclass(frozen=True)
class StabilityJob(JobSpec[dict[str, str]]):
    """The run ends with at least so many `repeats` and `shuffles`; passes that it has are never taken away."""

    job_kind = "stability"

    run: str
    repeats: int
    shuffles: int

    @property
    def title(self) -> str:
        return f"Measure the stability of {self.run}"

    def rehearse(self, pool: Rehearsal) -> None:
        run = load_run(pool.workspace, self.run)
        further_passes(reseated(pool, run), run, self.repeats, self.shuffles)

    def work(self, pool: ModelPool) -> dict[str, str]:
        run = load_run(pool.workspace, self.run)
        panel = reseated(pool, run)
        spec = replace(
            panel.spec, repeats=max(self.repeats, len(run.repeats)), shuffles=max(self.shuffles, len(run.shuffles))
        )
        repeats, shuffles = further_passes(panel, run, spec.repeats, spec.shuffles)

        def measured(now: Run) -> Run:
            return replace(
                now,
                repeats=[now.repeats[0], *repeats],
                shuffles=shuffles,
                skips_failures=now.skips_failures or pool.progress.skips_failed,
                settings={**now.settings, "repeats": spec.repeats, "shuffles": spec.shuffles},
                command=spec.command(now.set_name),
            ).completed()

        return {"run": change_run(pool.workspace, self.run, measured).name}

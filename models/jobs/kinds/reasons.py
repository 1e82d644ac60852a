"""Have a local detective write its reasons for one verdict."""

from dataclasses import dataclass, replace

from voirdire.core.panels.runs import Run
from voirdire.core.store.runs import change_run, load_run
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.running import written_reasons


@dataclass(frozen=True)
class ReasonsJob(JobSpec[dict[str, str]]):
    job_kind = "reasons"

    run: str
    position: int

    @property
    def title(self) -> str:
        return f"Write the detective's reasons in {self.run}"

    def rehearse(self, pool: Rehearsal) -> None:
        written_reasons(pool, load_run(pool.workspace, self.run), self.position)

    def work(self, pool: ModelPool) -> dict[str, str]:
        reasons = written_reasons(pool, load_run(pool.workspace, self.run), self.position)

        def with_reasons(run: Run) -> Run:
            shown = {name: list(opinions) for name, opinions in run.repeats[0].items()}
            for key, text in reasons.items():
                shown[key][self.position] = replace(shown[key][self.position], explanation=text)
            return replace(run, repeats=[shown, *run.repeats[1:]])

        return {"run": change_run(pool.workspace, self.run, with_reasons).name}

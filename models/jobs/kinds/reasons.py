"""Have a local detective write its reasons for one verdict."""

from dataclasses import dataclass, replace
from typing import TypedDict

from voirdire.core.store.runs import load_run, set_reasons
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.panel import PanelSpec, seat_panel


class ReasonsResult(TypedDict):
    run: str


@dataclass(frozen=True)
class ReasonsJob(JobSpec[ReasonsResult]):
    job_kind = "reasons"

    run: str
    position: int

    @property
    def title(self) -> str:
        return f"Write the detective's reasons in {self.run}"

    def work(self, pool: ModelPool) -> ReasonsResult:
        run, position = load_run(pool.workspace, self.run), self.position
        panel = PanelSpec.from_dict({"detective": run.detective, "settings": run.settings["settings"]})
        seated = seat_panel(pool, replace(panel, collaborators=run.collaborators), run.set_name)
        answers = {name: opinions[position : position + 1] for name, opinions in run.repeats[0].items()}
        detective = seated.detective()
        assert detective
        [verdict] = detective.explained([run.questions[position]], seated.by_question(answers), answers["cluedo"])
        set_reasons(pool.workspace, run.name, position, verdict.analysis or "The detective wrote nothing.")
        return {"run": run.name}

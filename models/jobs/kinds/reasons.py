"""Have a local detective write its reasons for one verdict."""

from dataclasses import dataclass, replace
from typing import Any, TypedDict, cast

from voirdire.core.lookup import open_set
from voirdire.core.panels.comparison import method_scores
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.store.runs import load_run, save_experiment, save_run, set_reasons
from voirdire.core.trees.cohort import Selection
from voirdire.core.words import count, signed
from voirdire.models.experiments import run_experiment
from voirdire.models.jobs.score_text import score_text
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.panel import PANEL_SIZE, PanelSpec, run_panel, seat_panel
from voirdire.models.step_judges import detect_steps, judge_steps
from voirdire.models.training.collaborator import add_zero_shot, train_collaborator, trained_once
from voirdire.models.training.recipes import Recipe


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

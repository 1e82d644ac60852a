"""Compare two ways of asking or of training on dev."""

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


class ExperimentResult(TypedDict):
    set: str
    model: str
    questions: int
    recipe: dict[str, Any]
    rows: list[dict[str, Any]]


@dataclass(frozen=True)
class ExperimentJob(JobSpec[ExperimentResult]):
    """`kind` is the experiment's, such as "prompting"."""

    job_kind = "experiment"

    kind: str
    set: str
    model: str
    recipe: Recipe
    dev_limit: int | None = None

    @property
    def title(self) -> str:
        return f"Compare {self.kind} for {self.model} on {self.set}"

    def work(self, pool: ModelPool) -> ExperimentResult:
        if pool.backend(pool.member(self.model)).capabilities.uses_machine:
            pool.progress.need_machine()
        question_set = open_set(pool.workspace, self.set)
        result = run_experiment(pool, self.kind, question_set, self.model, self.recipe, self.dev_limit)
        save_experiment(pool.workspace, self.kind, result)
        return cast(ExperimentResult, result)

    def describe(self, result: ExperimentResult) -> str:
        scores = score_text({row["condition"]: row for row in result["rows"]})
        return f"{result['model']} on dev of {result['set']}\n{scores}"

"""Train a panel of collaborators, and run the detective over them."""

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
from voirdire.models.jobs.kinds.run import RunResult, describe_run, stored_run


@dataclass(frozen=True)
class PipelineJob(JobSpec[RunResult]):
    job_kind = "pipeline"

    set: str
    name: str
    model: str
    recipe: Recipe
    panel: PanelSpec

    @property
    def title(self) -> str:
        return f"Train three collaborators on {self.set}, and run the detective"

    def work(self, pool: ModelPool) -> RunResult:
        pool.progress.need_machine()
        question_set, recipe = open_set(pool.workspace, self.set), self.recipe
        names = [f"{self.name}-{number + 1}" for number in range(PANEL_SIZE)]
        panel = replace(self.panel, collaborators=names)
        question_set.require(panel.split)
        seat_panel(pool, panel, question_set.name)
        for number, name in enumerate(names):
            trained_once(pool, question_set, name, self.model, replace(recipe, seed=recipe.seed + number), panel.limit)
        return stored_run(pool, question_set, panel)

    def describe(self, result: RunResult) -> str:
        return describe_run(result)

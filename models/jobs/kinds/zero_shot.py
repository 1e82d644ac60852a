"""Score a model without tuning it, and store it as a collaborator."""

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
from voirdire.models.jobs.kinds.train import CollaboratorResult, TrainJob, collaborator_result


@dataclass(frozen=True)
class ZeroShotJob(TrainJob):
    job_kind = "zero-shot"

    @property
    def title(self) -> str:
        return f"Score {self.model} zero-shot"

    def work(self, pool: ModelPool) -> CollaboratorResult:
        question_set = open_set(pool.workspace, self.set)
        return collaborator_result(add_zero_shot(pool, question_set, self.name, self.model, self.recipe, self.dev_limit))

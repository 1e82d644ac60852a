"""Score a model without tuning it, and store it as a collaborator."""

from dataclasses import dataclass

from voirdire.core.lookup import open_set
from voirdire.models.jobs.kinds.train import CollaboratorResult, TrainJob, collaborator_result
from voirdire.models.members import ModelPool
from voirdire.models.training.collaborator import add_zero_shot


@dataclass(frozen=True)
class ZeroShotJob(TrainJob):
    job_kind = "zero-shot"

    @property
    def title(self) -> str:
        return f"Score {self.model} zero-shot"

    def work(self, pool: ModelPool) -> CollaboratorResult:
        question_set = open_set(pool.workspace, self.set)
        return collaborator_result(
            add_zero_shot(pool, question_set, self.name, self.model, self.recipe, self.dev_limit)
        )

"""Fine-tune a collaborator."""

from dataclasses import dataclass
from typing import Any, TypedDict, cast

from voirdire.core.lookup import open_set
from voirdire.core.store.collaborators import Collaborator
from voirdire.core.words import signed
from voirdire.models.jobs.score_text import score_text
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.training.collaborator import train_collaborator
from voirdire.models.training.recipes import Recipe


class CollaboratorResult(TypedDict):
    """Besides these, it holds the rest of the collaborator's report."""

    name: str
    dev_before: dict[str, Any]
    dev_after: dict[str, Any]
    no_reading: dict[str, Any]
    gain_interval: tuple[float, float]


def collaborator_result(collaborator: Collaborator) -> CollaboratorResult:
    """The report of a new `collaborator`, without its sample answers."""
    report = {key: value for key, value in collaborator.report.items() if key != "samples"}
    return cast(CollaboratorResult, {"name": collaborator.name, **report})


@dataclass(frozen=True)
class TrainJob(JobSpec[CollaboratorResult]):
    job_kind = "train"

    set: str
    name: str
    model: str
    recipe: Recipe
    dev_limit: int | None = None

    @property
    def title(self) -> str:
        return f"Train {self.name} from {self.model}"

    def work(self, pool: ModelPool) -> CollaboratorResult:
        question_set = open_set(pool.workspace, self.set)
        trained = train_collaborator(pool, question_set, self.name, self.model, self.recipe, self.dev_limit)
        return collaborator_result(trained)

    def describe(self, result: CollaboratorResult) -> str:
        low, high = (signed(end, 3) for end in result["gain_interval"])
        scores = {
            "dev_before": result["dev_before"],
            "dev_after": result["dev_after"],
            "no_reading": result["no_reading"],
        }
        return f"Stored “{result['name']}”.\n{score_text(scores)}\nGain over no reading, 95% interval: {low} to {high}"

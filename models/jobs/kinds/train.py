"""Make a collaborator: fine-tune a model, or score it as it is."""

from dataclasses import dataclass
from typing import Any

from voirdire.core.lookup import open_set
from voirdire.core.store.collaborators import require_free_name
from voirdire.core.words import signed
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.score_text import score_text
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.training.collaborator import add_zero_shot, train_collaborator, untuned
from voirdire.models.training.dev_report import explains_anyway
from voirdire.models.training.recipes import Recipe


@dataclass(frozen=True)
class TrainJob(JobSpec[dict[str, Any]]):
    job_kind = "train"
    make = staticmethod(train_collaborator)

    set: str
    name: str
    model: str
    recipe: Recipe
    dev_limit: int | None = None

    @property
    def title(self) -> str:
        return f"Train {self.name} from {self.model}"

    def work(self, pool: ModelPool) -> dict[str, Any]:
        made = self.make(pool, open_set(pool.workspace, self.set), self.name, self.model, self.recipe, self.dev_limit)
        return {"name": made.name, **{key: value for key, value in made.report.items() if key != "samples"}}

    def rehearse(self, pool: Rehearsal) -> None:
        self.make(pool, open_set(pool.workspace, self.set), self.name, self.model, self.recipe, self.dev_limit)

    def describe(self, result: dict[str, Any]) -> str:
        low, high = (signed(end, 3) for end in result["gain_interval"])
        scores = {name: result[name] for name in ("dev_before", "dev_after", "no_reading")}
        return f"Stored “{result['name']}”.\n{score_text(scores)}\nGain over no reading, 95% interval: {low} to {high}"


@dataclass(frozen=True)
class ZeroShotJob(TrainJob):
    job_kind = "zero-shot"
    make = staticmethod(add_zero_shot)

    @property
    def title(self) -> str:
        return f"Score {self.model} zero-shot"

    def rehearse(self, pool: Rehearsal) -> None:
        question_set = open_set(pool.workspace, self.set)
        require_free_name(pool.workspace, self.name)
        member = untuned(self.name, self.model, question_set, self.recipe)
        dev = question_set.require("dev", self.dev_limit or self.recipe.dev_questions, labelled=True)
        pool.opinions(member, dev, explain=explains_anyway(pool, member))

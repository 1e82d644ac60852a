"""Compare two ways of asking or of training on dev."""

from dataclasses import dataclass
from typing import Any

from voirdire.core.lookup import open_set
from voirdire.core.store.runs import save_experiment
from voirdire.models.estimates import Rehearsal
from voirdire.models.experiments import run_experiment
from voirdire.models.jobs.score_text import score_text
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.training.recipes import Recipe


@dataclass(frozen=True)
class ExperimentJob(JobSpec[dict[str, Any]]):
    """`kind` is the experiment's, such as "prompting"."""

    job_kind = "experiment"

    kind: str
    set: str
    model: str
    recipe: Recipe
    dev_limit: int | None = None
    seeds: int = 1
    zero_shot: bool = False

    @property
    def title(self) -> str:
        return f"Compare {self.kind} for {self.model} on {self.set}"

    def work(self, pool: ModelPool) -> dict[str, Any]:
        result = self._compare(pool)
        save_experiment(pool.workspace, self.kind, result)
        return result

    def rehearse(self, pool: Rehearsal) -> None:
        self._compare(pool)

    def _compare(self, pool: ModelPool) -> dict[str, Any]:
        on = open_set(pool.workspace, self.set)
        return run_experiment(pool, self.kind, on, self.model, self.recipe, self.dev_limit, self.seeds, self.zero_shot)

    def describe(self, result: dict[str, Any]) -> str:
        scores = score_text({row["condition"]: row for row in result["rows"]})
        return f"{result['model']} on dev of {result['set']}\n{scores}"

"""Have a model judge the steps of a study."""

from dataclasses import dataclass
from typing import Any

from voirdire.core.trees.cohort import Selection
from voirdire.core.words import count
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.step_judges import detect_steps, judge_steps


@dataclass(frozen=True)
class JudgeJob(JobSpec[dict[str, Any]]):
    job_kind = "judge"

    study: str
    model: str
    explain: bool = True
    depth: int | None = None
    detective: bool = False
    panel: str | None = None

    @property
    def title(self) -> str:
        return f"{self.model} judges {self.study}"

    def work(self, pool: ModelPool) -> dict[str, Any]:
        if self.detective:
            return detect_steps(pool, Selection(self.study, self.depth, panel=self.panel), self.model, self.explain)
        return judge_steps(pool, self.study, self.model, self.depth, self.explain)

    def describe(self, result: dict[str, Any]) -> str:
        added = count(result["judgments"], "model-labelled judgment")
        return f"“{result['judge']}” added {added} to “{result['study']}”; {result['failed']} failed."

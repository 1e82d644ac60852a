"""Have a model judge a study."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from voirdire.core.store.studies import load_study
from voirdire.core.words import count
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.step_judges import Judged, StepJudge, assign_steps, judge_steps
from voirdire.models.step_prompts import STEP


@dataclass(frozen=True)
class JudgeJob(StepJudge, JobSpec[Judged]):
    """An incomplete job adds nothing to the study, so no figure rests on the steps that happened to get through."""

    job_kind = "judge"

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        """A job that was `stored` before instructions or marked quotes goes on without, and so finds its replies."""
        return super().from_dict({"prompt": STEP, "mark_quotes": False, **stored})

    def repeats_job(self, stored: Mapping[str, Any]) -> bool:
        """The command that made a job before quotes were marked still takes it up."""
        return super().repeats_job({"mark_quotes": self.mark_quotes, **stored})

    @property
    def title(self) -> str:
        return f"{self.name or self.model} judges {self.study}" + (f" on {self.criterion}" if self.criterion else "")

    def work(self, pool: ModelPool) -> Judged:
        return judge_steps(pool, self)

    def rehearse(self, pool: Rehearsal) -> None:
        assign_steps(pool, load_study(pool.workspace, self.study), self).ask()

    def describe(self, result: Judged) -> str:
        added = count(result["judgments"], "model-labelled judgment")
        added += f" on {result['criterion']}" if result.get("criterion") else ""
        return f"“{result['judge']}” added {added} to “{result['study']}”; {result['failed']} failed."

"""Have models write claim trees."""

from dataclasses import dataclass

from voirdire.core.words import count
from voirdire.models.drafting import Drafting, Written, draft_trees, write_versions
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool


@dataclass(frozen=True)
class DraftJob(Drafting, JobSpec[Written]):
    job_kind = "draft"

    @property
    def title(self) -> str:
        return f"{self.model} argues for {count(len(self.briefs), 'claim')} in {self.study}"

    def work(self, pool: ModelPool) -> Written:
        return draft_trees(pool, self)

    def rehearse(self, pool: Rehearsal) -> None:
        write_versions(pool, self)

    def describe(self, result: Written) -> str:
        failed = f" {count(result['failed'], 'version')} of a tree failed." * bool(result["failed"])
        return (
            f"Added {count(result['trees'], 'model-written tree')} of {count(result['steps'], 'step')} to "
            f"“{result['study']}”. Every quote is verified; {result['quotes_dropped']:,} that were invented or over "
            f"the budget were dropped.{failed}"
        )

"""Run a panel on a split."""

from dataclasses import dataclass
from typing import Any, TypedDict

from voirdire.core.lookup import open_set
from voirdire.core.panels.comparison import method_scores
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.runs import save_run
from voirdire.models.jobs.score_text import score_text
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.panel import PanelSpec, run_panel


class RunResult(TypedDict):
    run: str
    title: str
    methods: dict[str, dict[str, Any]]
    weights: dict[str, float]
    warnings: list[str]


def stored_run(pool: ModelPool, question_set: QuestionSet, panel: PanelSpec) -> RunResult:
    """Run the `panel` on the `question_set`, and store the run."""
    run = save_run(pool.workspace, run_panel(pool, question_set, panel))
    return RunResult(run=run.name, title=run.title, methods=method_scores(run), weights=run.weights, warnings=run.notes)


def describe_run(result: RunResult) -> str:
    """What a command prints of a run's `result`."""
    return f"Stored the run “{result['run']}”: {result['title']}.\n{score_text(result['methods'])}"


@dataclass(frozen=True)
class RunJob(JobSpec[RunResult]):
    job_kind = "run"

    set: str
    panel: PanelSpec

    @property
    def title(self) -> str:
        return f"Run a panel on {self.set}"

    def work(self, pool: ModelPool) -> RunResult:
        return stored_run(pool, open_set(pool.workspace, self.set), self.panel)

    def describe(self, result: RunResult) -> str:
        return describe_run(result)

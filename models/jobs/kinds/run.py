"""Run a panel on a split."""

from dataclasses import dataclass, replace
from typing import Any, TypedDict

from voirdire.core.lookup import open_set
from voirdire.core.panels.comparison import method_scores
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.report.findings import cautions, does_the_detective_help
from voirdire.core.store.question_sets import current_name
from voirdire.core.store.references import names_by_id
from voirdire.core.store.runs import delete_run, load_run, rename_run, save_run
from voirdire.core.store.workspace import Workspace
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.score_text import score_text
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.panel import PanelSpec
from voirdire.models.running import rehearse_panel, run_panel


class RunResult(TypedDict):
    run: str
    run_id: str
    title: str
    methods: dict[str, dict[str, Any]]
    weights: dict[str, float]
    warnings: list[str]
    detective: str | None
    compared: int
    finding: str


def stored_run(pool: ModelPool, question_set: QuestionSet, panel: PanelSpec, reference: str = "") -> RunResult:
    """Run the `panel` on the `question_set` through `pool`, and store it. `reference` is the set's file, if any."""
    run = run_panel(pool, question_set, panel, "" if question_set.id else reference)
    run = save_run(pool.workspace, replace(run, set_name=current_name(pool.workspace, question_set)))
    return RunResult(
        run=run.name,
        run_id=run.id,
        title=run.title,
        methods=method_scores(run),
        weights=run.weights,
        warnings=cautions(run),
        detective=run.detective,
        compared=len(run.compared.questions),
        finding=does_the_detective_help(run),
    )


@dataclass(frozen=True)
class StoresRun(JobSpec[RunResult]):
    keeps_partial_results = True
    supersedes = True

    def describe(self, result: RunResult) -> str:
        lines = [f"Stored the run “{result['run']}”: {result['title']}.", score_text(result["methods"])]
        return "\n".join([*lines, result.get("finding", "")]).rstrip()

    def supersede(self, workspace: Workspace, partial: RunResult, result: RunResult) -> RunResult:
        name = names_by_id(workspace, "run").get(partial.get("run_id", ""))
        if not name or not load_run(workspace, name).server_failures:
            return result
        delete_run(workspace, partial["run_id"])
        return {**result, "run": rename_run(workspace, result["run_id"], name).name}


@dataclass(frozen=True)
class RunJob(StoresRun):
    job_kind = "run"

    set: str
    panel: PanelSpec

    @property
    def title(self) -> str:
        return f"Run a panel on {self.set}"

    def work(self, pool: ModelPool) -> RunResult:
        return stored_run(pool, open_set(pool.workspace, self.set), self.panel, self.set)

    def rehearse(self, pool: Rehearsal) -> None:
        rehearse_panel(pool, open_set(pool.workspace, self.set), self.panel)

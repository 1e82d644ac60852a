"""Train a panel of collaborators, and run the detective over them."""

from dataclasses import dataclass, replace

from voirdire.core.lookup import open_set
from voirdire.models.jobs.kinds.run import RunResult, describe_run, stored_run
from voirdire.models.jobs.spec import JobSpec
from voirdire.models.members import ModelPool
from voirdire.models.panel import PANEL_SIZE, PanelSpec, seat_panel
from voirdire.models.training.collaborator import trained_once
from voirdire.models.training.recipes import Recipe


@dataclass(frozen=True)
class PipelineJob(JobSpec[RunResult]):
    job_kind = "pipeline"

    set: str
    name: str
    model: str
    recipe: Recipe
    panel: PanelSpec

    @property
    def title(self) -> str:
        return f"Train three collaborators on {self.set}, and run the detective"

    def work(self, pool: ModelPool) -> RunResult:
        pool.progress.need_machine()
        question_set, recipe = open_set(pool.workspace, self.set), self.recipe
        names = [f"{self.name}-{number + 1}" for number in range(PANEL_SIZE)]
        panel = replace(self.panel, collaborators=names)
        question_set.require(panel.split)
        seat_panel(pool, panel, question_set.name)
        for number, name in enumerate(names):
            trained_once(pool, question_set, name, self.model, replace(recipe, seed=recipe.seed + number), panel.limit)
        return stored_run(pool, question_set, panel)

    def describe(self, result: RunResult) -> str:
        return describe_run(result)

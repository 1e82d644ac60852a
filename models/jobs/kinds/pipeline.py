"""Train a panel of collaborators, and run the detective over them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle

from voirdire.core.lookup import open_set
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.store.opinions import PANEL_SIZE
from voirdire.models.estimates import Rehearsal
from voirdire.models.jobs.kinds.run import RunResult, StoresRun, stored_run
from voirdire.models.members import ModelPool
from voirdire.models.panel import PanelSpec, loading_settings, seat_panel
from voirdire.models.running import rehearse_panel
from voirdire.models.training.collaborator import trained_once
from voirdire.models.training.recipes import Recipe


@dataclass(frozen=True)
class PipelineJob(StoresRun):
    """Where `model` and `other_models` are fewer than the panel's seats, they take turns, each with a new seed."""

    job_kind = "pipeline"

    set: str
    name: str
    model: str
    recipe: Recipe
    panel: PanelSpec
    other_models: Sequence[str] = ()

    @property
    def title(self) -> str:
        return f"Train a panel of collaborators on {self.set}, and run the detective"

    def work(self, pool: ModelPool) -> RunResult:
        return stored_run(pool, *self._trained(pool), self.set)

    def rehearse(self, pool: Rehearsal) -> None:
        rehearse_panel(pool, *self._trained(pool))

    def _trained(self, pool: ModelPool) -> tuple[QuestionSet, PanelSpec]:
        question_set, recipe = open_set(pool.workspace, self.set), self.recipe
        models = [self.model, *self.other_models]
        names = [f"{self.name}-{number + 1}" for number in range(max(PANEL_SIZE, len(models)))]
        panel = replace(self.panel, collaborators=names, loading=loading_settings(recipe))
        question_set.require(panel.split)
        seat_panel(pool, panel, question_set.name)
        for number, (name, model) in enumerate(zip(names, cycle(models))):
            trained_once(pool, question_set, name, model, replace(recipe, seed=recipe.seed + number), panel.limit)
        return question_set, panel

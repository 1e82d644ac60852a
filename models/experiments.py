"""The paper's side questions: multiple against single choice, and with against without the analysis."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from voirdire.core.arrays import Floats
from voirdire.core.panels.questions import QuestionSet, digest
from voirdire.core.panels.scores import intervals, score, tally
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.store.collaborators import Collaborator, list_collaborators
from voirdire.models.members import ModelPool, endpoint_and_model
from voirdire.models.training.collaborator import trained_once
from voirdire.models.training.recipes import Recipe

# Kind -> its two conditions, as changes to the recipe.
EXPERIMENTS: dict[str, dict[str, dict[str, Any]]] = {
    "prompting": {"multiple choice": {"prompting": "multiple"}, "single choice": {"prompting": "single"}},
    "analysis": {"with analysis": {"with_analysis": True}, "without analysis": {"with_analysis": False}},
}


def run_experiment(
    pool: ModelPool, kind: str, question_set: QuestionSet, model: str, recipe: Recipe, dev_limit: int | None
) -> dict[str, Any]:
    """Both conditions on dev, zero-shot and tuned, the second with its paired difference from the first."""
    dev = question_set.require("dev", dev_limit, labelled=True)
    is_remote = endpoint_and_model(model) is not None
    # A local model answers before it explains, so asking for an analysis cannot change its zero-shot answer.
    tunings = ["zero-shot"] if is_remote or kind == "prompting" else []
    if not is_remote and (question_set.labelled("train") or not tunings):
        tunings.append("tuned")
    rows: list[dict[str, Any]] = []
    for tuning in tunings:
        first: Floats | None = None
        for condition, changes in EXPERIMENTS[kind].items():
            changed = replace(recipe, **changes)
            member = Collaborator(model, model, prompting=changed.prompting, with_analysis=changed.with_analysis)
            if tuning == "tuned":
                member = _tuned(pool, question_set, model, changed, condition, dev_limit)
            opinions = pool.opinions(member, dev, explain=is_remote)
            tallies = tally(dev, opinions)
            difference = None if first is None else intervals(tallies, first)["f1_macro"]
            rows.append({"condition": f"{tuning}, {condition}", **score(dev, opinions), "f1_difference": difference})
            first = tallies if first is None else first
    baseline = score(dev, no_reading_baseline(question_set, dev))
    rows.append({"condition": "no-reading baseline", **baseline, "f1_difference": None})
    return {"set": question_set.label, "model": model, "questions": len(dev), "recipe": asdict(recipe), "rows": rows}


def _tuned(
    pool: ModelPool, question_set: QuestionSet, model: str, recipe: Recipe, condition: str, dev_limit: int | None
) -> Collaborator:
    for stored in list_collaborators(pool.workspace, question_set.name):
        if (stored.model, stored.recipe) == (model, asdict(recipe)):
            return stored
    stamp = digest([model, asdict(recipe), question_set.fingerprint])[:4]
    name = f"{Path(model).name[:60]}-{condition.replace(' ', '-')}-{stamp}"
    return trained_once(pool, question_set, name, model, recipe, dev_limit)

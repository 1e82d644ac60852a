"""Two ways of asking or of training, compared on dev: the paper's side questions, and the order of writing."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import QuestionSet, digest
from voirdire.core.panels.scores import intervals, score, tally
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.store.collaborators import Collaborator, list_collaborators
from voirdire.models.backends.local.description import ANALYSIS_FIRST, ANSWER_FIRST
from voirdire.models.backends.rounds import in_one_round
from voirdire.models.members import ModelPool
from voirdire.models.training.collaborator import planned, trained_once, untuned
from voirdire.models.training.dev_report import explains_anyway
from voirdire.models.training.recipes import Recipe

# Kind -> its two conditions, as changes to the recipe. The paper's two answer first, so that only one thing differs.
EXPERIMENTS: dict[str, dict[str, dict[str, Any]]] = {
    "prompting": {
        "multiple choice": {"prompting": "multiple", "order": ANSWER_FIRST},
        "single choice": {"prompting": "single", "order": ANSWER_FIRST},
    },
    "analysis": {
        "with analysis": {"with_analysis": True, "order": ANSWER_FIRST},
        "without analysis": {"with_analysis": False, "order": ANSWER_FIRST},
    },
    "order": {
        "answer first": {"order": ANSWER_FIRST, "prompting": "multiple", "with_analysis": True},
        "analysis first": {"order": ANALYSIS_FIRST, "prompting": "multiple", "with_analysis": True},
    },
}
_UNPAIRED: dict[str, Any] = {"f1_difference": None, "accuracy_difference": None}


def run_experiment(
    pool: ModelPool, kind: str, question_set: QuestionSet, model: str, recipe: Recipe, dev_limit: int | None
) -> dict[str, Any]:
    """Both conditions on dev, zero-shot and tuned, the second with its paired difference from the first."""
    dev = question_set.require("dev", dev_limit, labelled=True)
    is_remote = not pool.backend(Collaborator(model, model)).capabilities.trainable
    if kind == "order" and is_remote:
        raise VoirdireError(f"The order of writing is learned in training, and “{model}” cannot be tuned here.")
    if kind == "order" and not any(question.analysis for question in question_set.labelled("train")):
        raise VoirdireError(f"No training question of “{question_set.name}” has an analysis that could come first.")
    # A local model answers before it explains, so asking for an analysis cannot change its zero-shot answer.
    tunings = ["zero-shot"] if is_remote or kind == "prompting" else []
    if not is_remote and (question_set.labelled("train") or not tunings):
        tunings.append("tuned")
    rows: list[dict[str, Any]] = []
    for tuning in tunings:
        members = {
            condition: _tuned(pool, question_set, model, replace(recipe, **changes), condition, dev_limit)
            if tuning == "tuned"
            else untuned(model, model, question_set, replace(recipe, **changes))
            for condition, changes in EXPERIMENTS[kind].items()
        }
        asks = [partial(pool.opinions, m, dev, explain=explains_anyway(pool, m)) for m in members.values()]
        first, second = in_one_round(asks)
        bounds = intervals(tally(dev, second), tally(dev, first))
        paired: dict[str, Any] = {
            "f1_difference": bounds["f1_macro"],
            "accuracy_difference": bounds["question_accuracy"],
        }
        for condition, opinions, differences in zip(members, (first, second), (_UNPAIRED, paired), strict=True):
            rows.append({"condition": f"{tuning}, {condition}", **score(dev, opinions), **differences})
    baseline = score(dev, no_reading_baseline(question_set, dev))
    rows.append({"condition": "no-reading baseline", **baseline, **_UNPAIRED})
    return {"set": question_set.label, "model": model, "questions": len(dev), "recipe": asdict(recipe), "rows": rows}


def _tuned(
    pool: ModelPool, question_set: QuestionSet, model: str, recipe: Recipe, condition: str, dev_limit: int | None
) -> Collaborator:
    for stored in list_collaborators(pool.workspace, question_set.name):
        # The folder follows from the model, the recipe and the questions themselves.
        if stored.adapter == planned(pool, question_set, stored.name, model, recipe).adapter:
            return stored
    stamp = digest([model, asdict(recipe), question_set.fingerprint])[:4]
    name = f"{Path(model).name[:60]}-{condition.replace(' ', '-')}-{stamp}"
    return trained_once(pool, question_set, name, model, recipe, dev_limit)

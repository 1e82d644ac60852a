"""Two ways of asking or of training, compared on dev: the paper's side questions, and the order of writing."""

import shlex
from dataclasses import asdict, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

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
    pool: ModelPool,
    kind: str,
    question_set: QuestionSet,
    model: str,
    recipe: Recipe,
    dev_limit: int | None,
    seeds: int = 1,
    zero_shot: bool = False,
) -> dict[str, Any]:
    """Both conditions on dev, zero-shot and tuned, the second with its paired difference from the first.

    A tuned condition is trained with so many `seeds`, and a question earns its mean over them. With `zero_shot`,
    nothing is tuned.
    """
    dev_limit = dev_limit or recipe.dev_questions
    dev = question_set.require("dev", dev_limit, labelled=True)
    rows: list[dict[str, Any]] = []
    for tuning in _tunings(pool, kind, question_set, model, zero_shot):
        recipes = [replace(recipe, seed=recipe.seed + number) for number in range(seeds if tuning == "tuned" else 1)]
        members = [
            _tuned(pool, question_set, model, replace(one, **changes), condition, dev_limit)
            if tuning == "tuned"
            else untuned(model, model, question_set, replace(one, **changes))
            for one in recipes
            for condition, changes in EXPERIMENTS[kind].items()
        ]
        opinions = in_one_round([partial(pool.opinions, m, dev, explain=explains_anyway(pool, m)) for m in members])
        sides = opinions[::2], opinions[1::2]
        first, second = (np.mean([tally(dev, own) for own in side], axis=0) for side in sides)
        bounds = intervals(second, first)
        paired = {"f1_difference": bounds["f1_macro"], "accuracy_difference": bounds["question_accuracy"]}
        for condition, side, differences in zip(EXPERIMENTS[kind], sides, (_UNPAIRED, paired), strict=True):
            scores = score(dev * len(side), [*chain(*side)])
            by_seed = [score(dev, own)["question_accuracy"] for own in side] if tuning == "tuned" else []
            rows.append({"condition": f"{tuning}, {condition}", **scores, **differences, "by_seed": by_seed})
    baseline = score(dev, no_reading_baseline(question_set, dev))
    rows.append({"condition": "no-reading baseline", **baseline, **_UNPAIRED, "by_seed": []})
    return {
        "kind": kind,
        "set": question_set.label,
        "model": model,
        "questions": len(dev),
        "recipe": asdict(recipe),
        "rows": rows,
        "command": shlex.join(
            [
                *("voirdire", "experiment", kind, question_set.name, "--model", model, *recipe.flags),
                *(["--dev-limit", str(dev_limit)] if dev_limit else []),
                *(["--zero-shot"] if zero_shot else ["--seeds", str(seeds)] * (seeds > 1)),
            ]
        ),
    }


def _tunings(pool: ModelPool, kind: str, question_set: QuestionSet, model: str, zero_shot: bool) -> list[str]:
    is_remote = not pool.backend(Collaborator(model, model)).capabilities.trainable
    if kind == "order" and is_remote:
        raise VoirdireError(f"The order of writing is learned in training, and “{model}” cannot be tuned here.")
    if kind == "order" and not any(question.analysis for question in question_set.labelled("train")):
        raise VoirdireError(f"No training question of “{question_set.name}” has an analysis that could come first.")
    tunings = ["zero-shot"] if is_remote or kind == "prompting" else []
    if zero_shot and not tunings:
        raise VoirdireError("An untuned local model answers before it explains, so the two would be the same.")
    needs_tuning = not is_remote and not zero_shot and (question_set.labelled("train") or not tunings)
    return [*tunings, "tuned"] if needs_tuning else tunings


def _tuned(
    pool: ModelPool, question_set: QuestionSet, model: str, recipe: Recipe, condition: str, dev_limit: int | None
) -> Collaborator:
    for stored in list_collaborators(pool.workspace, question_set.name):
        # The folder follows from the model, the recipe and the questions themselves.
        if stored.adapter == planned(pool, question_set, stored.name, model, recipe).adapter:
            return stored
    stamp = digest([model, recipe.tuning, question_set.fingerprint])[:4]
    name = f"{Path(model).name[:60]}-{condition.replace(' ', '-')}-{stamp}"
    return trained_once(pool, question_set, name, model, recipe, dev_limit)

"""Make a named collaborator: tune it, or take it as it is, and score it on dev."""

import os
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import QuestionSet, digest
from voirdire.core.panels.scores import intervals, score, tally
from voirdire.core.panels.voting import no_reading_baseline
from voirdire.core.store.collaborators import Collaborator, find_collaborator, require_free_name, save_collaborators
from voirdire.core.words import count
from voirdire.models.members import ModelPool, endpoint_and_model
from voirdire.models.training.recipes import Recipe

_SAMPLES = 3


def is_main_process() -> bool:
    """Under torchrun or accelerate, the first process alone keeps the job and scores the result."""
    return os.environ.get("RANK", "0") == "0"


def planned(pool: ModelPool, question_set: QuestionSet, name: str, model: str, recipe: Recipe) -> Collaborator:
    """The adapter's folder follows from what is trained, so a second attempt finds the first one's checkpoint."""
    if endpoint_and_model(model) or find_collaborator(pool.workspace, model):
        raise VoirdireError(f"“{model}” cannot be tuned: name a base model by its Hugging Face id or folder.")
    model = str(Path(model).resolve()) if Path(model).is_dir() else model
    folder = digest([name, model, asdict(recipe), question_set.fingerprint])[:16]
    how = {"prompting": recipe.prompting, "with_analysis": recipe.with_analysis, "recipe": asdict(recipe)}
    return Collaborator(name, model, question_set.name, folder, **how)  # type: ignore[arg-type]


def train_collaborator(
    pool: ModelPool, question_set: QuestionSet, name: str, model: str, recipe: Recipe, dev_limit: int | None = None
) -> Collaborator:
    collaborator = planned(pool, question_set, name, model, recipe)
    require_free_name(pool.workspace, name)
    questions = question_set.require("train", labelled=True)
    dev = question_set.require("dev", dev_limit, labelled=True)
    for warning in question_set.leak_warnings():
        pool.progress.log(warning)
    if recipe.with_analysis and not any(question.analysis for question in questions):
        pool.progress.log("No training question has an analysis, so the collaborator learns to answer only.")
        collaborator = replace(collaborator, with_analysis=False)

    pool.progress.stage(f"Loading {model}")
    from voirdire.models.training.loop import Trainer

    pool.warm.clear()
    folder = pool.workspace.subfolder("adapters") / collaborator.adapter
    trained = Trainer(collaborator.model, questions, recipe).train(folder, pool.progress, name)
    if not is_main_process():
        return collaborator
    if trained.truncated or trained.too_long:
        cut, skipped = count(trained.truncated, "example"), count(trained.too_long, "example")
        pool.progress.log(f"The context was cut in {cut}; {skipped} did not fit even without it.")

    before = pool.opinions(replace(collaborator, name=model, adapter=""), dev, explain=False)
    report = {
        **asdict(trained),
        "dev_before": score(dev, before),
        **_report(pool, question_set, collaborator, dev_limit),
    }
    collaborator = replace(collaborator, report=report)
    save_collaborators(pool.workspace, collaborator)
    folder.with_suffix(".checkpoint").unlink(missing_ok=True)
    return collaborator


def trained_once(
    pool: ModelPool, question_set: QuestionSet, name: str, model: str, recipe: Recipe, dev_limit: int | None = None
) -> Collaborator:
    """For jobs of several trainings: one that is already stored, from the same data and recipe, is not redone."""
    stored = find_collaborator(pool.workspace, name)
    if stored and stored.adapter == planned(pool, question_set, name, model, recipe).adapter:
        return stored
    return train_collaborator(pool, question_set, name, model, recipe, dev_limit)


def add_zero_shot(
    pool: ModelPool, question_set: QuestionSet, name: str, model: str, recipe: Recipe, dev_limit: int | None = None
) -> Collaborator:
    require_free_name(pool.workspace, name)
    collaborator = Collaborator(name, model, question_set.name, "", recipe.prompting, recipe.with_analysis)
    report = _report(pool, question_set, collaborator, dev_limit)
    collaborator = replace(collaborator, report={**report, "dev_before": report["dev_after"]})
    save_collaborators(pool.workspace, collaborator)
    return collaborator


def _report(pool: ModelPool, question_set: QuestionSet, member: Collaborator, limit: int | None) -> dict[str, Any]:
    dev = question_set.require("dev", limit, labelled=True)
    # An endpoint's reasons are asked for now, so that a later run finds these replies in the cache.
    opinions = pool.opinions(member, dev, explain=not pool.backend(member).is_local)
    baseline = no_reading_baseline(question_set, dev)
    samples = zip(dev, pool.opinions(member, dev[:_SAMPLES]), strict=False)
    return {
        "dev_questions": len(dev),
        "dev_after": score(dev, opinions),
        "dev_truncated": sum(opinion.truncated for opinion in opinions),
        "no_reading": score(dev, baseline),
        "gain_interval": intervals(tally(dev, opinions), tally(dev, baseline))["question_accuracy"],
        "samples": [{"question": asdict(question), "opinion": asdict(opinion)} for question, opinion in samples],
    }

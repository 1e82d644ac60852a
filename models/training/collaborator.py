"""Make a named collaborator: tune it, or take it as it is, and score it on dev."""

import os
from dataclasses import asdict, replace
from pathlib import Path

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import QuestionSet, digest
from voirdire.core.panels.scores import score
from voirdire.core.store.collaborators import Collaborator, find_collaborator, require_free_name, save_collaborators
from voirdire.core.words import count
from voirdire.models.backends.endpoints import endpoint_and_model
from voirdire.models.backends.local.description import ANSWER_FIRST
from voirdire.models.members import ModelPool
from voirdire.models.training.dev_report import dev_report
from voirdire.models.training.recipes import ADAMW, Recipe

_ANALYSIS_FIRST_SETTINGS: tuple[str, ...] = ("order", "choice_share", "analysis_sees_options")


def is_main_process() -> bool:
    """Under torchrun or accelerate, the first process alone keeps the job and scores the result."""
    return os.environ.get("RANK", "0") == "0"


def planned(pool: ModelPool, question_set: QuestionSet, name: str, model: str, recipe: Recipe) -> Collaborator:
    """The adapter's folder follows from what is trained, so a second attempt finds the first one's checkpoint."""
    stored = find_collaborator(pool.workspace, model)
    if endpoint_and_model(model) or (stored and not stored.imported):
        raise VoirdireError(f"“{model}” cannot be tuned: name a base model by its Hugging Face id or folder.")
    recipe = recipe.suited_to(question_set.labelled("train"))
    model = str(Path(model).resolve()) if Path(model).is_dir() else model
    # Without the settings that it does not use, so that a checkpoint from before they existed keeps its folder.
    unused = _ANALYSIS_FIRST_SETTINGS if recipe.order == ANSWER_FIRST else ()
    unused += ("optimizer",) if recipe.optimizer == ADAMW else ()
    settings = {setting: value for setting, value in asdict(recipe).items() if setting not in unused}
    folder = digest([name, model, settings, question_set.fingerprint])[:16]
    how = {"prompting": recipe.prompting, "with_analysis": recipe.with_analysis, "recipe": asdict(recipe)}
    return Collaborator(name, model, question_set.name, folder, **how)  # type: ignore[arg-type]


def train_collaborator(
    pool: ModelPool, question_set: QuestionSet, name: str, model: str, recipe: Recipe, dev_limit: int | None = None
) -> Collaborator:
    """Tune the base `model` on the set's train split, score it on dev, and store it under `name`."""
    collaborator = planned(pool, question_set, name, model, recipe)
    require_free_name(pool.workspace, name)
    questions = question_set.require("train", labelled=True)
    dev = question_set.require("dev", dev_limit, labelled=True)
    for warning in question_set.leak_warnings():
        pool.progress.log(warning)
    if recipe.with_analysis and not any(question.analysis for question in questions):
        pool.progress.log("No training question has an analysis, so the collaborator learns to answer only.")
        collaborator = replace(collaborator, with_analysis=False)

    pool.progress.need_machine()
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
        **dev_report(pool, question_set, collaborator, dev_limit),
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


def untuned(name: str, model: str, question_set: QuestionSet, recipe: Recipe) -> Collaborator:
    """The `model` as it is, to be loaded and asked as the `recipe` says."""
    return Collaborator(
        name,
        model,
        question_set.name,
        prompting=recipe.prompting,
        with_analysis=recipe.with_analysis,
        recipe=asdict(recipe),
    )


def add_zero_shot(
    pool: ModelPool, question_set: QuestionSet, name: str, model: str, recipe: Recipe, dev_limit: int | None = None
) -> Collaborator:
    """Score the untuned `model` on dev, and store it under `name`."""
    require_free_name(pool.workspace, name)
    collaborator = untuned(name, model, question_set, recipe)
    report = dev_report(pool, question_set, collaborator, dev_limit)
    collaborator = replace(collaborator, report={**report, "dev_before": report["dev_after"]})
    save_collaborators(pool.workspace, collaborator)
    return collaborator

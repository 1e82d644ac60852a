"""Make a named collaborator: tune it, or take it as it is, and score it on dev."""

import os
from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

from voirdire.core.errors import VoirdireError
from voirdire.core.panels.questions import QuestionSet, digest
from voirdire.core.store.collaborators import Collaborator, find_collaborator, require_free_name, save_collaborators
from voirdire.core.store.question_sets import current_name
from voirdire.core.words import count
from voirdire.models.backends.endpoints import endpoint_and_model
from voirdire.models.backends.local.description import ANSWER_FIRST
from voirdire.models.estimates import Rehearsal, tokens_in
from voirdire.models.members import ModelPool
from voirdire.models.training.dev_report import dev_report
from voirdire.models.training.recipes import ADAMW, Recipe

_ANALYSIS_FIRST_SETTINGS: tuple[str, ...] = ("order", "choice_share", "analysis_sees_options")
_SCAFFOLDING = 80  # characters of a prompt that are not the question's own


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
    settings = {setting: value for setting, value in recipe.tuning.items() if setting not in unused}
    folder = digest([name, model, settings, question_set.fingerprint])[:16]
    how = {"prompting": recipe.prompting, "with_analysis": recipe.with_analysis, "recipe": asdict(recipe)}
    return Collaborator(name, model, question_set.name, folder, **how)  # type: ignore[arg-type]


def train_collaborator(
    pool: ModelPool, question_set: QuestionSet, name: str, model: str, recipe: Recipe, dev_limit: int | None = None
) -> Collaborator:
    """Tune the base `model` on the set's train split, score it on dev, and store it under `name`."""
    collaborator = planned(pool, question_set, name, model, recipe)
    require_free_name(pool.workspace, name)
    if isinstance(pool, Rehearsal):
        return _rehearsed(pool, question_set, collaborator, recipe, dev_limit)
    questions = question_set.require("train", labelled=True)
    dev_limit = dev_limit or recipe.dev_questions
    question_set.require("dev", labelled=True)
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

    report = asdict(trained) | dev_report(pool, question_set, collaborator, dev_limit)
    # The set may have been renamed meanwhile.
    collaborator = replace(collaborator, report=report, set_name=current_name(pool.workspace, question_set))
    save_collaborators(pool.workspace, collaborator)
    folder.with_suffix(".checkpoint").unlink(missing_ok=True)
    return collaborator


def _rehearsed(
    pool: Rehearsal, question_set: QuestionSet, tuned: Collaborator, recipe: Recipe, dev_limit: int | None
) -> Collaborator:
    questions = question_set.require("train", labelled=True)
    recipe = recipe.suited_to(questions)
    lengths = [
        min(tokens_in(len(q.context + q.text + " ".join(q.candidates)) + _SCAFFOLDING), recipe.context_tokens)
        + min(tokens_in(len(q.analysis)), recipe.analysis_tokens) * recipe.with_analysis
        for q in questions
    ]
    rows = sum(q.rows for q in questions) if recipe.prompting == "single" else len(questions)
    examples = recipe.total_steps(rows, recipe.batch_size) * recipe.batch_size
    pool.estimate.add(tuned.model, trained=examples * fmean(lengths))
    dev = question_set.require("dev", dev_limit or recipe.dev_questions, labelled=True)
    for member in (tuned, replace(tuned, adapter="")):
        pool.opinions(member, dev, explain=False)
    return pool.trained.setdefault(tuned.name, tuned)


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
    report = dev_report(pool, question_set, collaborator, dev_limit or recipe.dev_questions)
    collaborator = replace(collaborator, report=report, set_name=current_name(pool.workspace, question_set))
    save_collaborators(pool.workspace, collaborator)
    return collaborator
